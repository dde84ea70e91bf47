/* One entry of a backtest's log of orders. The engine inside the sandbox includes this too. */
#pragma once

typedef enum {
    ORDER_OPEN,
    ORDER_CLOSE,
    ORDER_PROTECT, /* a trade's stop-loss or take-profit */
    ORDER_CANCEL,
} OrderKind;

/* `bar` is -1 during init(). A price that is not set is 0. */
typedef struct {
    double bar, kind, size, limit, stop, sl, tp;
} Order;

#define MOST_ORDERS 1000000
