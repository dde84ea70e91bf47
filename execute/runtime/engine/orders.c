#include "execute/runtime/engine/orders.h"

#include <float.h>

#include "execute/runtime/engine/handles.h"

static struct {
    Order *orders;
    size_t count, room;
} journal;

static bool make_room(void)
{
    if (account.is_busy)
        return PyErr_Format(PyExc_RuntimeError, "a commission function cannot place orders");
    if (journal.count == MOST_ORDERS)
        return succeeded(account_call("refuse_count", Py_BuildValue("(i)", MOST_ORDERS)));
    if (journal.count < journal.room)
        return true;
    size_t room = Py_MIN(4 * journal.room + 256, MOST_ORDERS);
    Order *larger = realloc(journal.orders, room * sizeof *larger);
    if (!larger)
        return PyErr_NoMemory();
    journal.orders = larger;
    journal.room = room;
    return true;
}

static bool submit(Order order, Id *ticket)
{
    Broker *broker = account.broker;
    order.bar = broker->has_started ? (double)broker->bar : -1;
    if (!make_room())
        return false;
    Submitted outcome = broker_submit(broker, &order, ticket);
    if (outcome != SUBMITTED)
        return outcome == SUBMIT_NO_MEMORY
                   ? PyErr_NoMemory()
                   : PyErr_Format(
                         PyExc_ValueError,
                         "at=\"close\" is for market orders in next(), and a size must be finite");
    journal.orders[journal.count++] = order;
    return account_check();
}

typedef struct {
    const char *name;
    Py_ssize_t positional; /* so many of the first keywords may be left out of a call */
    PyObject **keywords[9];
} Signature;

/* Sets each of `values`, borrowed, that the call gives. */
static bool read_arguments(const Signature *signature, PyObject *const *arguments, Py_ssize_t count,
                           PyObject *keywords, PyObject **values)
{
    if (count > signature->positional)
        return PyErr_Format(PyExc_TypeError,
                            "%s() takes %zd positional argument%s but %zd were given",
                            signature->name, signature->positional + 1,
                            signature->positional ? "s" : "", count + 1);
    for (Py_ssize_t i = 0; i < count; i++)
        values[i] = arguments[i];
    for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); i++) {
        OWNED keyword = Py_NewRef(PyTuple_GET_ITEM(keywords, i));
        if (PyUnicode_CheckExact(keyword))
            PyUnicode_InternInPlace(&keyword);
        size_t place = 0;
        while (signature->keywords[place] && *signature->keywords[place] != keyword)
            place++;
        if (!signature->keywords[place])
            return PyErr_Format(PyExc_TypeError, "%s() got an unexpected keyword argument '%U'",
                                signature->name, keyword);
        values[place] = arguments[count + i];
    }
    return true;
}

/* As float() does, which gives the last value of one of the library's arrays. */
static bool read_float(PyObject *object, double *value)
{
    if (read_number(object, value))
        return true;
    OWNED number = PyNumber_Float(object);
    *value = number ? PyFloat_AS_DOUBLE(number) : 0;
    return number != NULL;
}

static bool read_price(PyObject *object, double *price)
{
    int is_set = object ? PyObject_IsTrue(object) : 0;
    return is_set == 0 || (is_set > 0 && read_float(object, price));
}

static bool read_moment(PyObject *at, Order *order)
{
    bool is_text = at && PyUnicode_Check(at);
    if (is_text && PyUnicode_CompareWithASCIIString(at, "close") == 0)
        order->flags += ORDER_AT_CLOSE;
    else if (at && at != Py_None && !(is_text && PyUnicode_CompareWithASCIIString(at, "open") == 0))
        return PyErr_Format(PyExc_ValueError, "at= takes \"close\" or \"open\", and not %R", at);
    return true;
}

static bool read_size(PyObject *size, PyObject *units, Order *order)
{
    order->size = 1 - DBL_EPSILON;
    if (!size && !units)
        return true;
    int is_in_units;
    if (!units && !account.is_fractional && read_number(size, &order->size) && order->size > 0 &&
        (order->size < 1 || fmod(order->size, 1) == 0)) {
        is_in_units = order->size >= 1;
    } else {
        OWNED read = account_call("read_size",
                                  Py_BuildValue("(OO)", size ?: units, size ? Py_False : Py_True));
        if (!read || !PyArg_ParseTuple(read, "dp", &order->size, &is_in_units))
            return false;
    }
    order->flags += is_in_units ? ORDER_IN_UNITS : 0;
    return !(size && units) || PyErr_Format(PyExc_TypeError, "give size= or units=, and not both");
}

/* A stop-loss must lie on one side of the entry, and a take-profit on the other. */
static bool check_prices(const Order *order)
{
    bool is_long = order->size > 0;
    double market =
        account_last_price() * (1 + copysign(account.instrument.costs.spread, order->size));
    double entry = order->limit != 0 ? order->limit : order->stop != 0 ? order->stop : market;
    double below = is_long ? order->sl : order->tp, above = is_long ? order->tp : order->sl;
    return ((below != 0 ? below : -INFINITY) < entry && entry < (above != 0 ? above : INFINITY)) ||
           succeeded(account_call("refuse_prices",
                                  Py_BuildValue("(iddd)", is_long, below, entry, above)));
}

static bool cancel(Id ticket)
{
    if (!account.broker->tickets[ticket].is_pending)
        return PyErr_Format(PyExc_ValueError, "the order is no longer pending");
    Order order = broker_describe(account.broker, ticket);
    order.kind = ORDER_CANCEL;
    order.subject = ticket;
    return submit(order, &ticket);
}

static bool close_lot(Id lot, double portion, double flags)
{
    const Costs *costs = &account.instrument.costs;
    double held = account.broker->lots[lot].trade.size;
    double units = portion == 1
                       ? held
                       : fmax(1 / costs->steps_per_unit, costs_round(costs, fabs(held) * portion));
    return submit(
        (Order){
            .kind = ORDER_CLOSE, .size = copysign(units, -held), .subject = lot, .flags = flags},
        &(Id){0});
}

/* For exclusive_orders. The library passes over the order after each one that it cancels. */
static bool make_way(double flags)
{
    Broker *broker = account.broker;
    bool is_passed_over = false;
    FOR_EACH_TICKET (id, broker) {
        OrderKind kind = broker->tickets[id].kind;
        if (is_passed_over && kind != ORDER_PROTECT)
            tally_correct(&broker->tally, CORRECT_EXCLUSIVE_ORDERS, broker->bar);
        is_passed_over = !is_passed_over && kind != ORDER_PROTECT;
        if (kind != ORDER_PROTECT && !cancel(id))
            return false;
    }
    FOR_EACH_LOT (id, broker, 0)
        if (!close_lot(id, 1, (unsigned)flags & ORDER_AT_CLOSE))
            return false;
    return true;
}

static PyObject *place(Order order, PyObject *tag)
{
    Id ticket;
    return submit(order, &ticket) ? handles_order(ticket, tag) : NULL;
}

static PyObject *enter(double side, PyObject *const *arguments, Py_ssize_t count,
                       PyObject *keywords)
{
    enum {
        SIZE,
        LIMIT,
        STOP,
        SL,
        TP,
        TAG,
        AT,
        UNITS,
        PARAMETERS
    };
    const Signature signature = {side > 0 ? "Strategy.buy" : "Strategy.sell",
                                 0,
                                 {&names.size, &names.limit, &names.stop, &names.sl, &names.tp,
                                  &names.tag, &names.at, &names.units}};
    PyObject *given[PARAMETERS] = {0};
    Order order = {.kind = ORDER_OPEN};
    if (!read_arguments(&signature, arguments, count, keywords, given) ||
        !read_size(given[SIZE], given[UNITS], &order) || !read_moment(given[AT], &order) ||
        !read_price(given[LIMIT], &order.limit) || !read_price(given[STOP], &order.stop) ||
        !read_price(given[SL], &order.sl) || !read_price(given[TP], &order.tp))
        return NULL;
    order.size *= side;
    if (!check_prices(&order) || (account.broker->terms.exclusive_orders && !make_way(order.flags)))
        return NULL;
    return place(order, given[TAG]);
}

static PyObject *buy(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                     PyObject *keywords)
{
    (void)self;
    return enter(1, arguments, count, keywords);
}

static PyObject *sell(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                      PyObject *keywords)
{
    (void)self;
    return enter(-1, arguments, count, keywords);
}

static PyObject *target(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                        PyObject *keywords)
{
    (void)self;
    static const Signature SIGNATURE = {
        "Strategy.target", 1, {&names.weight, &names.at, &names.tag}};
    PyObject *given[3] = {0};
    Order order = {.kind = ORDER_TARGET, .size = NAN};
    if (!read_arguments(&SIGNATURE, arguments, count, keywords, given) ||
        (given[0] && !read_float(given[0], &order.size)) || !read_moment(given[1], &order))
        return NULL;
    if (!isfinite(order.size))
        return PyErr_Format(PyExc_ValueError,
                            "self.target() takes a share of the equity, such as 0.6, and not %R",
                            given[0] ?: Py_None);
    return place(order, given[2]);
}

/* Closes `lot`, or all lots for 0. */
static PyObject *close_lots(Id lot, PyObject *const *arguments, Py_ssize_t count,
                            PyObject *keywords)
{
    const Signature signature = {
        lot ? "Trade.close" : "Position.close", 1, {&names.portion, &names.at}};
    PyObject *given[2] = {0};
    double portion = 1;
    Order order = {0};
    if (!read_arguments(&signature, arguments, count, keywords, given) ||
        !read_moment(given[1], &order))
        return NULL;
    for (Id id = lot ?: account.broker->positions->first; id;
         id = lot ? 0 : account.broker->lots[id].next) {
        if (given[0] && !read_float(given[0], &portion))
            return NULL;
        if (!(portion > 0 && portion <= 1))
            return PyErr_Format(PyExc_AssertionError, "portion must be a fraction between 0 and 1");
        if (!close_lot(id, portion, order.flags))
            return NULL;
    }
    Py_RETURN_NONE;
}

PyObject *orders_close_trade(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                             PyObject *keywords)
{
    return close_lots(((Handle *)self)->id, arguments, count, keywords);
}

PyObject *orders_close_position(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                                PyObject *keywords)
{
    (void)self;
    return close_lots(0, arguments, count, keywords);
}

PyObject *orders_cancel(PyObject *order, PyObject *unused)
{
    (void)unused;
    return cancel(((Handle *)order)->id) ? Py_NewRef(Py_None) : NULL;
}

bool orders_protect(Id lot, bool is_stop, PyObject *price)
{
    Order order = {.kind = ORDER_PROTECT, .subject = lot};
    double *level = is_stop ? &order.stop : &order.limit;
    if (price != Py_None && !read_float(price, level))
        return false;
    if (price != Py_None && !(*level > 0 && *level < INFINITY))
        return PyErr_Format(PyExc_AssertionError, "Make sure 0 < price < inf! price: %S", price);
    const Lot *held = &account.broker->lots[lot];
    Id old = is_stop ? held->sl : held->tp;
    if (price == Py_None || (old && !held->is_open))
        return !old || cancel(old);
    order.size = -held->trade.size;
    return submit(order, &old);
}

PyObject *orders_methods(PyObject *module, PyObject *strategy_type)
{
    (void)module;
    static PyMethodDef methods[] = {METHOD("buy", buy), METHOD("sell", sell),
                                    METHOD("target", target)};
    PyTypeObject *type = (PyTypeObject *)strategy_type;
    return Py_BuildValue("NNN", PyDescr_NewMethod(type, &methods[0]),
                         PyDescr_NewMethod(type, &methods[1]),
                         PyDescr_NewMethod(type, &methods[2]));
}

PyObject *orders_log(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return PyBytes_FromStringAndSize((const char *)journal.orders,
                                     (Py_ssize_t)(journal.count * sizeof(Order)));
}

void orders_reset(void)
{
    journal.count = 0;
}
