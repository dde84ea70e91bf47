#include "execute/runtime/engine/account.h"

Broker broker;

/* Each part is forgotten exactly when the library would drop its own cache of it. */
static struct {
    PyObject *size; /* of the position, as an int; NULL until the trades are added up */
    double units, cost;
    bool is_beyond_doubles, has_profit;
    double profit;
} position;

static PyObject *builtin_sum, *closed_trades;

/* By sum(), whose rounding depends on the numbers' classes and on Python's version. */
static bool add_up_trades(void)
{
    OWNED sizes = PyList_New(0);
    OWNED costs = PyList_New(0);
    for (Py_ssize_t i = 0; sizes && costs && i < PyList_GET_SIZE(broker.trades); i++) {
        PyObject *trade = PyList_GET_ITEM(broker.trades, i);
        OWNED size = PyObject_GetAttr(trade, names.trade_size);
        OWNED price = size ? PyObject_GetAttr(trade, names.trade_entry_price) : NULL;
        OWNED cost = price ? PyNumber_Multiply(size, price) : NULL;
        OWNED whole = cost ? PyNumber_Long(size) : NULL;
        if (!whole || PyList_Append(sizes, whole) != 0 || PyList_Append(costs, cost) != 0)
            return false;
    }
    OWNED cost = sizes && costs ? PyObject_CallOneArg(builtin_sum, costs) : NULL;
    OWNED size = cost ? PyObject_CallOneArg(builtin_sum, sizes) : NULL;
    if (!size || !read_number(cost, &position.cost) || !read_number(size, &position.units))
        return false;
    position.size = Py_NewRef(size);
    return true;
}

static bool know_position(void)
{
    if (!position.size && !position.is_beyond_doubles && !add_up_trades()) {
        PyErr_Clear();
        position.is_beyond_doubles = true;
    }
    return position.size != NULL;
}

static bool know_profit(void)
{
    if (!position.has_profit && know_position()) {
        position.profit = current_price(CLOSE) * position.units - position.cost;
        position.has_profit = isfinite(position.profit);
    }
    return position.has_profit;
}

void account_start_bar(void)
{
    position.has_profit = false;
}

bool account_read_equity(double *equity)
{
    static Py_ssize_t place;
    PyObject *cash = look_up(broker.attributes, names.cash, &place);
    if (!cash || !read_number(cash, equity) || !know_profit())
        return false;
    *equity += position.profit;
    return isfinite(*equity);
}

bool account_read_margin(double *margin)
{
    double used = 0, size;
    if (!account_read_equity(margin))
        return false;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(broker.trades); i++) {
        if (!read_field(PyList_GET_ITEM(broker.trades, i), names.trade_size, &size))
            return false;
        used += fabs(size) * current_price(CLOSE) / broker.leverage;
    }
    if (!isfinite(used))
        return false;
    *margin = *margin - used > 0 ? *margin - used : 0;
    return true;
}

static bool drop(PyObject *name)
{
    return !PyDict_GetItem(broker.attributes, name) || PyDict_DelItem(broker.attributes, name) == 0;
}

bool account_drop_caches(void)
{
    Py_CLEAR(position.size);
    position.has_profit = position.is_beyond_doubles = false;
    return drop(names.position_size) && drop(names.position_cost) && drop(names.position_pl);
}

static PyObject *forget_trades(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    if (count != 1 || keywords || arguments[0] != broker.object)
        return DECLINED;
    return account_drop_caches() ? Py_NewRef(Py_None) : NULL;
}

static bool is_ours(PyObject *self)
{
    return self == broker.object || self == broker.position;
}

static PyObject *get_size(PyObject *self)
{
    return is_ours(self) && know_position() ? Py_NewRef(position.size) : DECLINED;
}

static PyObject *get_is_long(PyObject *self)
{
    return is_ours(self) && know_position() ? PyBool_FromLong(position.units > 0) : DECLINED;
}

static PyObject *get_is_short(PyObject *self)
{
    return is_ours(self) && know_position() ? PyBool_FromLong(position.units < 0) : DECLINED;
}

static PyObject *get_profit(PyObject *self)
{
    return is_ours(self) && know_profit() ? new_float64(position.profit) : DECLINED;
}

static PyObject *get_equity(PyObject *self)
{
    double equity;
    return is_ours(self) && account_read_equity(&equity) ? new_float64(equity) : DECLINED;
}

static PyObject *get_margin(PyObject *self)
{
    double margin;
    if (!is_ours(self) || !account_read_margin(&margin))
        return DECLINED;
    return margin > 0 ? new_float64(margin) : PyLong_FromLong(0);
}

static PyObject *get_last_price(PyObject *self)
{
    return is_ours(self) ? new_float64(current_price(CLOSE)) : DECLINED;
}

static PyObject *get_bar(PyObject *self)
{
    return is_ours(self) ? PyLong_FromSsize_t(data.bar) : DECLINED;
}

static inquiry library_has_position;

static int has_position(PyObject *self)
{
    return shortcuts_are_on && is_ours(self) && know_position() ? position.units != 0
                                                                : library_has_position(self);
}

static PyObject *strategy_equity(PyObject *self)
{
    return is_own_strategy(self) ? get_equity(broker.object) : DECLINED;
}

static PyObject *strategy_position(PyObject *self)
{
    return is_own_strategy(self) ? Py_NewRef(broker.position) : DECLINED;
}

static PyObject *strategy_data(PyObject *self)
{
    static Py_ssize_t place;
    PyObject *found =
        is_own_strategy(self) ? look_up(broker.strategy_attributes, names.data, &place) : NULL;
    return found ? Py_NewRef(found) : DECLINED;
}

static PyObject *strategy_orders(PyObject *self)
{
    return is_own_strategy(self) ? PyList_AsTuple(broker.orders) : DECLINED;
}

static PyObject *strategy_trades(PyObject *self)
{
    return is_own_strategy(self) ? PyList_AsTuple(broker.trades) : DECLINED;
}

/* The list only grows. A copy for every bar would make the backtest quadratic. */
static PyObject *strategy_closed_trades(PyObject *self)
{
    if (!is_own_strategy(self))
        return DECLINED;
    if (!closed_trades || PyTuple_GET_SIZE(closed_trades) != PyList_GET_SIZE(broker.closed_trades))
        Py_XSETREF(closed_trades, PyList_AsTuple(broker.closed_trades));
    return Py_XNewRef(closed_trades);
}

static const ShortcutRow BROKER_ROWS[] = {
    {"_position_size", get_size},
    {"_position_unrealized_pl", get_profit},
    {"_trades_cache_clear", .call = forget_trades},
    {"_i", get_bar},
    {"equity", get_equity},
    {"margin_available", get_margin},
    {"last_price", get_last_price},
    {0},
};

static const ShortcutRow POSITION_ROWS[] = {
    {"size", get_size},
    {"pl", get_profit},
    {"is_long", get_is_long},
    {"is_short", get_is_short},
    {0},
};

static const ShortcutRow STRATEGY_ROWS[] = {
    {"data", strategy_data},
    {"equity", strategy_equity},
    {"position", strategy_position},
    {"orders", strategy_orders},
    {"trades", strategy_trades},
    {"closed_trades", strategy_closed_trades},
    {0},
};

static PyObject *part(const char *name)
{
    return Py_XNewRef(PyDict_GetItemString(broker.attributes, name));
}

static bool read_setting(const char *name, double *value)
{
    OWNED setting = part(name);
    return setting && read_number(setting, value);
}

static bool is_set(const char *name)
{
    OWNED setting = part(name);
    return setting && PyObject_IsTrue(setting) > 0;
}

bool account_install(PyObject *strategy)
{
    broker.strategy = Py_NewRef(strategy);
    broker.strategy_attributes = PyObject_GenericGetDict(strategy, NULL);
    broker.object = broker.strategy_attributes ? PyObject_GetAttr(strategy, names.broker) : NULL;
    broker.attributes = broker.object ? PyObject_GenericGetDict(broker.object, NULL) : NULL;
    builtin_sum = broker.attributes ? imported("builtins", "sum") : NULL;
    if (!builtin_sum)
        return false;
    broker.orders = part("orders");
    broker.trades = part("trades");
    broker.closed_trades = part("closed_trades");
    broker.position = part("position");
    broker.trades_on_close = is_set("_trade_on_close");
    broker.hedges = is_set("_hedging");
    broker.has_exclusive_orders = is_set("_exclusive_orders");
    broker.has_plain_commission = read_setting("_commission_fixed", &broker.fixed_commission) &&
                                  read_setting("_commission_relative", &broker.relative_commission);
    read_setting("_spread", &broker.spread);
    read_setting("_leverage", &broker.leverage);

    PyTypeObject *position_type = Py_TYPE(broker.position);
    library_has_position = position_type->tp_as_number->nb_bool;
    position_type->tp_as_number->nb_bool = has_position;
    return shortcuts_add((PyObject *)Py_TYPE(broker.object), BROKER_ROWS) &&
           shortcuts_add((PyObject *)position_type, POSITION_ROWS) &&
           shortcuts_add(imported("backtesting", "Strategy"), STRATEGY_ROWS);
}
