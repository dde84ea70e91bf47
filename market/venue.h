/* Where an instrument trades, as far as its symbol and its bars tell: when that market closes, and
 * in which currency. */
#pragma once

#include "market/exchange.h"

#define CURRENCY_SIZE 8

typedef struct {
    const Zone *zone; /* NULL if it is not known */
    int minute;       /* of the day, on that zone's clock */
} Closing;

typedef struct {
    const Exchange *exchange; /* NULL unless it is sure */
    Closing closing;
    char currency[CURRENCY_SIZE]; /* "" if it is not known */
    bool has_suffix;              /* its symbol names the exchange, as Yahoo's SAP.DE does */
    bool is_pair;                 /* of currencies */
    bool may_be_stock;
} Venue;

/* `market` is as --market names it, or NULL. */
Venue venue_of(const char *symbol, const Bars *bars, const char *market);

/* The same from the symbol alone. */
Venue venue_of_symbol(const char *symbol, const char *market);

/* Beside symbols with suffixes, Yahoo's without one are American. */
void venue_take_as_yahoo(Venue *venue, const char *symbol);

/* Sets `code` to the currency that `text` names, in capitals: GBP for pence, and USD for a coin
 * that stands for the dollar. Returns false if it is no such code. */
bool currency_parse(const char *text, char code[CURRENCY_SIZE]);

/* In UTC. The closing must be known. */
gint64 closing_on(Closing closing, gint64 day);

/* By how many nanoseconds `a` comes before `b`, in winter or in summer; 0 if either is unknown. */
gint64 closing_lead(Closing a, Closing b);

/* Whether that is long enough for news to pass from one market to the other. */
static inline bool closing_is_early(Closing a, Closing b)
{
    return closing_lead(a, b) > 90 * NANOSECONDS_PER_MINUTE;
}
