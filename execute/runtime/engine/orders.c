#include "execute/runtime/engine/orders.h"

#include <float.h>

#include "execute/order.h"

enum {
    LIMIT,
    STOP,
    SL,
    TP,
    ORDER_PRICES
};

typedef struct {
    double size, prices[ORDER_PRICES]; /* 0 for none */
    PyObject *trade, *tag;
} Request;

static PyObject **const PRICE_FIELDS[] = {&names.order_limit, &names.order_stop, &names.order_sl,
                                          &names.order_tp};
static PyObject **const PRICE_KEYWORDS[] = {&names.limit, &names.stop, &names.sl, &names.tp};

static PyTypeObject *order_type;
static PyObject *order_log, *no_arguments;
static Py_ssize_t most_log_bytes;

static bool log_order(OrderKind kind, const Request *request)
{
    const double *prices = request->prices;
    Order entry = {(double)data.bar, kind,       request->size, prices[LIMIT],
                   prices[STOP],     prices[SL], prices[TP]};
    Py_ssize_t used = PyByteArray_GET_SIZE(order_log);
    if (used >= most_log_bytes)
        return true;
    if (PyByteArray_Resize(order_log, used + (Py_ssize_t)sizeof entry) != 0)
        return false;
    memcpy(PyByteArray_AS_STRING(order_log) + used, &entry, sizeof entry);
    return true;
}

static bool set_number(PyObject *order, PyObject *name, double value)
{
    OWNED number = value != 0 ? PyFloat_FromDouble(value) : Py_NewRef(Py_None);
    return number && PyObject_SetAttr(order, name, number) == 0;
}

static PyObject *new_order(OrderKind kind, const Request *request)
{
    OWNED order = order_type->tp_new(order_type, no_arguments, NULL);
    bool ok = order && PyObject_SetAttr(order, names.order_broker, broker.object) == 0 &&
              set_number(order, names.order_size, request->size);
    for (int i = 0; ok && i < ORDER_PRICES; i++)
        ok = set_number(order, *PRICE_FIELDS[i], request->prices[i]);
    ok = ok && PyObject_SetAttr(order, names.order_trade, request->trade) == 0 &&
         PyObject_SetAttr(order, names.order_tag, request->tag) == 0 && log_order(kind, request);
    return ok ? Py_NewRef(order) : NULL;
}

/* A stop-loss must lie on one side of the entry, and a take-profit on the other. */
static bool is_in_order(const Request *request)
{
    const double *prices = request->prices;
    double market = current_price(CLOSE) * (1 + copysign(broker.spread, request->size));
    double entry = prices[LIMIT] != 0 ? prices[LIMIT] : prices[STOP] != 0 ? prices[STOP] : market;
    double below = prices[request->size > 0 ? SL : TP], above = prices[request->size > 0 ? TP : SL];
    return (below != 0 ? below : -INFINITY) < entry && entry < (above != 0 ? above : INFINITY);
}

static Py_ssize_t find_order(PyObject *order)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(broker.orders); i++)
        if (PyList_GET_ITEM(broker.orders, i) == order)
            return i;
    return -1;
}

static bool unlink_from(PyObject *trade, PyObject *field, PyObject *order)
{
    OWNED linked = PyObject_GetAttr(trade, field);
    return linked && (linked != order || PyObject_SetAttr(trade, field, Py_None) == 0);
}

static PyObject *cancel(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    PyObject *order = arguments[0];
    Py_ssize_t position = count == 1 && !keywords ? find_order(order) : -1;
    Request request;
    bool is_plain = position >= 0 && read_field(order, names.order_size, &request.size);
    for (int i = 0; is_plain && i < ORDER_PRICES; i++)
        is_plain = read_field(order, *PRICE_FIELDS[i], &request.prices[i]);
    if (!is_plain)
        return DECLINED;
    OWNED trade = PyObject_GetAttr(order, names.order_trade);
    bool ok = trade && PyList_SetSlice(broker.orders, position, position + 1, NULL) == 0 &&
              (trade == Py_None || (unlink_from(trade, names.trade_sl, order) &&
                                    unlink_from(trade, names.trade_tp, order)));
    return ok && log_order(ORDER_CANCEL, &request) ? Py_NewRef(Py_None) : NULL;
}

/* Like the library's, the first loop skips the order after each one that it cancels. */
static bool make_way(void)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(broker.orders); i++) {
        OWNED order = Py_NewRef(PyList_GET_ITEM(broker.orders, i));
        OWNED is_contingent = PyObject_GetAttr(order, names.is_contingent);
        if (!is_contingent || (is_contingent == Py_False &&
                               !succeeded(PyObject_CallMethodNoArgs(order, names.cancel))))
            return false;
    }
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(broker.trades); i++)
        if (!succeeded(PyObject_CallMethodNoArgs(PyList_GET_ITEM(broker.trades, i), names.close)))
            return false;
    return true;
}

/* The lowest of a window of prices is an array without dimensions. */
static bool read_price(PyObject *object, double *price)
{
    PyArrayObject *array = as_doubles(object, 0);
    *price = array ? *(double *)PyArray_DATA(array) : 0;
    return object == Py_None || ((array || read_number(object, price)) && *price != 0);
}

static bool read_keyword(Request *request, PyObject *keyword, PyObject *value)
{
    for (int i = 0; i < ORDER_PRICES; i++)
        if (keyword == *PRICE_KEYWORDS[i])
            return read_price(value, &request->prices[i]);
    if (keyword == names.tag)
        request->tag = value;
    return keyword == names.tag || (keyword == names.size && read_number(value, &request->size));
}

static PyObject *enter(double side, PyObject *const *arguments, Py_ssize_t count,
                       PyObject *keywords)
{
    Request request = {1 - DBL_EPSILON, .trade = Py_None, .tag = Py_None};
    bool is_plain = count == 1 && is_own_strategy(arguments[0]);
    for (Py_ssize_t i = 0; is_plain && keywords && i < PyTuple_GET_SIZE(keywords); i++)
        is_plain = read_keyword(&request, PyTuple_GET_ITEM(keywords, i), arguments[count + i]);
    double size = request.size;
    request.size *= side;
    if (!is_plain || !isfinite(size) || size <= 0 || (size > 1 && size != floor(size)) ||
        !is_in_order(&request))
        return DECLINED;
    OWNED order = new_order(ORDER_OPEN, &request);
    bool ok = order && (!broker.has_exclusive_orders || make_way()) &&
              PyList_Append(broker.orders, order) == 0;
    return ok ? Py_NewRef(order) : NULL;
}

static PyObject *buy(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    return enter(1, arguments, count, keywords);
}

static PyObject *sell(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    return enter(-1, arguments, count, keywords);
}

static PyObject *close_trade(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    double size, portion = 1;
    if (count > 2 || keywords || !read_own_size(arguments[0], &size) ||
        (count == 2 && !read_number(arguments[1], &portion)) || !(portion > 0 && portion <= 1))
        return DECLINED;
    OWNED tag = PyObject_GetAttr(arguments[0], names.trade_tag);
    Request request = {copysign(fmax(1, rint(fabs(size) * portion)), -size), .trade = arguments[0],
                       .tag = tag};
    OWNED order = tag ? new_order(ORDER_CLOSE, &request) : NULL;
    return order && PyList_Insert(broker.orders, 0, order) == 0 ? Py_NewRef(Py_None) : NULL;
}

/* `trade.sl = price` and `trade.tp = price`. A stop-loss goes first in the queue. */
static PyObject *protect(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    PyObject *trade = arguments[0];
    double size, price;
    if (count != 3 || keywords || (arguments[1] != names.sl && arguments[1] != names.tp) ||
        !read_own_size(trade, &size) || !read_price(arguments[2], &price) ||
        !(price > 0 && price < INFINITY))
        return DECLINED;
    bool is_stop = arguments[1] == names.sl;
    PyObject *field = is_stop ? names.trade_sl : names.trade_tp;
    OWNED old = PyObject_GetAttr(trade, field);
    OWNED tag = old ? PyObject_GetAttr(trade, names.trade_tag) : NULL;
    if (tag && old != Py_None && find_order(old) < 0)
        return DECLINED;
    if (!tag || (old != Py_None && !succeeded(PyObject_CallMethodNoArgs(old, names.cancel))))
        return NULL;
    Request request = {-size, .trade = trade, .tag = tag};
    request.prices[is_stop ? STOP : LIMIT] = price;
    OWNED order = new_order(ORDER_PROTECT, &request);
    bool ok = order && PyList_Insert(broker.orders, is_stop ? 0 : PY_SSIZE_T_MAX, order) == 0 &&
              PyObject_SetAttr(trade, field, order) == 0;
    return ok ? Py_NewRef(Py_None) : NULL;
}

bool orders_install(PyObject *log, Py_ssize_t most_bytes)
{
    static const ShortcutRow STRATEGY_ROWS[] = {{"buy", .call = buy}, {"sell", .call = sell}, {0}};
    static const ShortcutRow ORDER_ROWS[] = {{"cancel", .call = cancel}, {0}};
    static const ShortcutRow TRADE_ROWS[] = {
        {"close", .call = close_trade}, {"_Trade__set_contingent", .call = protect}, {0}};
    order_log = Py_NewRef(log);
    most_log_bytes = most_bytes;
    no_arguments = PyTuple_New(0);
    order_type = (PyTypeObject *)imported(LIBRARY, "Order");
    return shortcuts_add((PyObject *)order_type, ORDER_ROWS) &&
           shortcuts_add(imported(LIBRARY, "Trade"), TRADE_ROWS) &&
           shortcuts_add(imported(LIBRARY, "Strategy"), STRATEGY_ROWS);
}
