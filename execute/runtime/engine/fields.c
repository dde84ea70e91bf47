#include "execute/runtime/engine/fields.h"

#include "execute/runtime/engine/handles.h"
#include "execute/runtime/engine/orders.h"
#include "execute/runtime/engine/shortcut.h"

static PyObject *price_or_none(double price)
{
    return price != 0 ? PyFloat_FromDouble(price) : Py_NewRef(Py_None);
}

/* A getter, in which `id` is that of the order or the trade. */
#define GETTER(name, value)                                                                        \
    static PyObject *name(PyObject *self, void *unused)                                            \
    {                                                                                              \
        Id id = ((Handle *)self)->id;                                                              \
        (void)id, (void)unused;                                                                    \
        return value;                                                                              \
    }
#define TICKET (account.broker->tickets[id])
#define LOT (account.broker->lots[id])
#define HELD broker_position(account.broker, 0)

static double held_units(void)
{
    return account.is_fractional ? costs_round(&account.instrument.costs, HELD->units)
                                 : HELD->units;
}

/* An open trade is worth the last price, and by the library's count has paid nothing yet. */
static Trade valued(const Lot *lot)
{
    Trade trade = lot->trade;
    trade.exit_price = lot->is_open ? account_last_price() : trade.exit_price;
    return trade;
}

static double value_of(Trade trade)
{
    return fabs(trade_point_value(&trade)) * trade.exit_price;
}

static double profit_of(Trade trade, bool is_share)
{
    return is_share ? trade_return(&trade) : trade_profit(&trade);
}

static PyObject *position_return(void)
{
    double invested = HELD->invested * account.instrument.costs.multiplier;
    return invested != 0 ? new_float64(broker_open_profit(account.broker, 0) / invested * 100)
                         : PyLong_FromLong(0);
}

/* Takes `list`, and adds the object to it. */
static PyObject *with_handle(PyObject *list, bool is_trade, Id id)
{
    OWNED taken = list;
    OWNED handle = !taken ? NULL : is_trade ? handles_trade(id) : handles_order(id, NULL);
    return handle && PyList_Append(taken, handle) == 0 ? Py_NewRef(taken) : NULL;
}

static PyObject *list_orders(void)
{
    OWNED list = PyList_New(0);
    FOR_EACH_TICKET (id, account.broker)
        list = with_handle(list, false, id);
    return list ? PyList_AsTuple(list) : NULL;
}

static PyObject *lists[2];

/* Both lists change only when a lot opens or closes. A copy for every bar would be quadratic. */
static PyObject *list_trades(bool is_closed)
{
    static size_t versions[2];
    const Broker *broker = account.broker;
    size_t version = broker->closed_count + (is_closed ? 0 : broker->lot_count);
    if (lists[is_closed] && versions[is_closed] == version)
        return Py_NewRef(lists[is_closed]);
    OWNED list = PyList_New(0);
    for (size_t i = 0; is_closed && i < broker->closed_count; i++)
        list = with_handle(list, true, broker->closed[i]);
    for (Id id = is_closed ? 0 : broker->positions->first; id; id = broker->lots[id].next)
        list = with_handle(list, true, id);
    Py_XSETREF(lists[is_closed], list ? PyList_AsTuple(list) : NULL);
    versions[is_closed] = version;
    return Py_XNewRef(lists[is_closed]);
}

// clang-format off
GETTER(order_size, account.is_fractional && !TICKET.is_share && TICKET.kind != ORDER_TARGET
                       ? account_units(TICKET.size) : PyFloat_FromDouble(TICKET.size))
GETTER(order_limit, price_or_none(TICKET.limit))
GETTER(order_stop, price_or_none(TICKET.stop))
GETTER(order_sl, price_or_none(TICKET.sl))
GETTER(order_tp, price_or_none(TICKET.tp))
GETTER(order_parent_trade, TICKET.lot ? handles_trade(TICKET.lot) : Py_NewRef(Py_None))
GETTER(order_tag, handles_tag(TICKET.lot ? account.broker->lots[TICKET.lot].origin : id))
GETTER(order_is_long, PyBool_FromLong(TICKET.size > 0))
GETTER(order_is_short, PyBool_FromLong(TICKET.size < 0))
GETTER(order_is_contingent, PyBool_FromLong(TICKET.lot && (account.broker->lots[TICKET.lot].sl == id ||
                                                           account.broker->lots[TICKET.lot].tp == id)))

GETTER(trade_size, account_units(LOT.trade.size))
GETTER(trade_entry_price, new_float64(LOT.trade.entry_price))
GETTER(trade_exit_price, LOT.is_open ? Py_NewRef(Py_None) : new_float64(LOT.trade.exit_price))
GETTER(trade_entry_bar, PyLong_FromSize_t(LOT.trade.entry_bar))
GETTER(trade_exit_bar, LOT.is_open ? Py_NewRef(Py_None) : PyLong_FromSize_t(LOT.trade.exit_bar))
GETTER(trade_tag, handles_tag(LOT.origin))
GETTER(trade_is_long, PyBool_FromLong(LOT.trade.size > 0))
GETTER(trade_is_short, PyBool_FromLong(LOT.trade.size < 0))
GETTER(trade_pl, account_money(profit_of(valued(&LOT), false)))
GETTER(trade_pl_pct, new_float64(profit_of(valued(&LOT), true)))
GETTER(trade_value, account_money(value_of(valued(&LOT))))
GETTER(trade_sl, price_or_none(account.broker->tickets[LOT.sl].stop))
GETTER(trade_tp, price_or_none(account.broker->tickets[LOT.tp].limit))

GETTER(position_size, account_units(HELD->units))
GETTER(position_pl, account_money(broker_open_profit(account.broker, 0)))
GETTER(position_pl_pct, position_return())
GETTER(position_is_long, PyBool_FromLong(held_units() > 0))
GETTER(position_is_short, PyBool_FromLong(held_units() < 0))

GETTER(own_equity, account_money(broker_equity(account.broker)))
GETTER(own_margin_available, account_money(broker_free_margin(account.broker)))
GETTER(own__cash, account_money(account.broker->cash))
GETTER(own_last_price, new_float64(account_last_price()))
GETTER(own__i, PyLong_FromSize_t(account.broker->bar))
GETTER(own_orders, list_orders())
GETTER(own_trades, list_trades(false))
GETTER(own_closed_trades, list_trades(true))

#define FIELD(owner, name) {#name, owner##_##name, set_field, NULL, (void *)#name}
// clang-format on

static PyTypeObject trade_type;

static int set_field(PyObject *self, PyObject *value, void *name)
{
    bool is_stop = strcmp(name, "sl") == 0;
    if (value && PyObject_TypeCheck(self, &trade_type) && (is_stop || strcmp(name, "tp") == 0))
        return orders_protect(((Handle *)self)->id, is_stop, value) ? 0 : -1;
    PyErr_Format(PyExc_AttributeError, "property '%s' of '%s' object has no setter", name,
                 Py_TYPE(self)->tp_name);
    return -1;
}

static int has_position(PyObject *self)
{
    (void)self;
    return held_units() != 0;
}

static PyGetSetDef order_fields[] = {
    FIELD(order, size),
    FIELD(order, limit),
    FIELD(order, stop),
    FIELD(order, sl),
    FIELD(order, tp),
    FIELD(order, parent_trade),
    FIELD(order, tag),
    FIELD(order, is_long),
    FIELD(order, is_short),
    FIELD(order, is_contingent),
    {0},
};

static PyGetSetDef trade_fields[] = {
    FIELD(trade, size),       FIELD(trade, entry_price),
    FIELD(trade, exit_price), FIELD(trade, entry_bar),
    FIELD(trade, exit_bar),   FIELD(trade, tag),
    FIELD(trade, is_long),    FIELD(trade, is_short),
    FIELD(trade, pl),         FIELD(trade, pl_pct),
    FIELD(trade, value),      FIELD(trade, sl),
    FIELD(trade, tp),         {0},
};

static PyGetSetDef position_fields[] = {
    FIELD(position, size),    FIELD(position, pl),       FIELD(position, pl_pct),
    FIELD(position, is_long), FIELD(position, is_short), {0},
};

static PyGetSetDef own_fields[] = {
    FIELD(own, equity),
    FIELD(own, margin_available),
    FIELD(own, _cash),
    FIELD(own, last_price),
    FIELD(own, _i),
    FIELD(own, orders),
    FIELD(own, trades),
    FIELD(own, closed_trades),
    {0},
};

// clang-format off
#define TYPE(name, fields, ...)                                                                    \
    {.ob_base.ob_base.ob_refcnt = 1, .tp_name = "_engine." name, .tp_basicsize = sizeof(Handle),   \
     .tp_flags = Py_TPFLAGS_BASETYPE, .tp_getset = fields, __VA_ARGS__}
// clang-format on

static PyTypeObject order_type =
    TYPE("Order", order_fields,
         .tp_methods = (PyMethodDef[]){{"cancel", orders_cancel, METH_NOARGS}, {0}});
static PyTypeObject trade_type = TYPE(
    "Trade", trade_fields, .tp_methods = (PyMethodDef[]){METHOD("close", orders_close_trade), {0}});
static PyTypeObject position_type =
    TYPE("Position", position_fields, .tp_new = PyType_GenericNew,
         .tp_as_number = &(PyNumberMethods){.nb_bool = has_position},
         .tp_methods = (PyMethodDef[]){METHOD("close", orders_close_position), {0}});
static PyTypeObject own_type = TYPE("Account", own_fields, .tp_new = PyType_GenericNew);

bool fields_add_types(PyObject *module)
{
    return PyModule_AddType(module, &order_type) == 0 &&
           PyModule_AddType(module, &trade_type) == 0 &&
           PyModule_AddType(module, &position_type) == 0 &&
           PyModule_AddType(module, &own_type) == 0;
}

static PyObject *own_strategy, *strategy_attributes;

static PyObject *strategy_data(PyObject *self)
{
    static Py_ssize_t place;
    PyObject *found =
        self == own_strategy ? look_up(strategy_attributes, names.data, &place) : NULL;
    return found ? Py_NewRef(found) : DECLINED;
}

#define SHORTCUT(name, value)                                                                      \
    static PyObject *name(PyObject *self)                                                          \
    {                                                                                              \
        return self == own_strategy ? (value) : DECLINED;                                          \
    }

// clang-format off
SHORTCUT(strategy_equity, account_money(broker_equity(account.broker)))
SHORTCUT(strategy_position, Py_NewRef(account.position))
SHORTCUT(strategy_orders, list_orders())
SHORTCUT(strategy_trades, list_trades(false))
SHORTCUT(strategy_closed_trades, list_trades(true))

static const ShortcutRow STRATEGY_ROWS[] = {
    {"data", strategy_data},
    {"equity", strategy_equity},
    {"position", strategy_position},
    {"orders", strategy_orders},
    {"trades", strategy_trades},
    {"closed_trades", strategy_closed_trades},
    {0},
};
// clang-format on

bool fields_is_getter(PyObject *attribute, PyObject *owner)
{
    if (!Py_IS_TYPE(attribute, &PyGetSetDescr_Type))
        return owner == own_strategy && shortcut_is_property(attribute);
    PyTypeObject *type = PyDescr_TYPE(attribute);
    return type == &order_type || type == &trade_type || type == &position_type;
}

bool fields_is_steady(PyObject *name)
{
    static const char *const STEADY[] = {"is_long", "is_short",    "trades",    "closed_trades",
                                         "size",    "entry_price", "entry_bar", "sl",
                                         "tp",      NULL};
    for (size_t i = 0; STEADY[i]; i++)
        if (PyUnicode_CompareWithASCIIString(name, STEADY[i]) == 0)
            return true;
    return !account.broker->positions->first &&
           PyUnicode_CompareWithASCIIString(name, "equity") == 0;
}

bool fields_install(void)
{
    return shortcuts_add(imported("backtesting", "Strategy"), STRATEGY_ROWS);
}

bool fields_open(PyObject *strategy)
{
    own_strategy = Py_NewRef(strategy);
    strategy_attributes = PyObject_GenericGetDict(strategy, NULL);
    return strategy_attributes != NULL;
}

void fields_reset(void)
{
    Py_CLEAR(own_strategy);
    Py_CLEAR(strategy_attributes);
    Py_CLEAR(lists[0]);
    Py_CLEAR(lists[1]);
    handles_reset();
}
