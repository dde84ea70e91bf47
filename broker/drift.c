#include "broker/drift.h"

#include "broker/internal.h"

#define CLOSES_IN_CACHE_LINE 8

/* Each instrument's lie far from the next one's, so the processor cannot guess them. */
static void fetch_closes(const Broker *broker, size_t first, size_t end)
{
    for (size_t i = 0; i < broker->market.instrument_count; i++)
        for (size_t bar = broker->positions[i].units != 0 ? first : end - 1; bar <= end;
             bar += CLOSES_IN_CACHE_LINE)
            __builtin_prefetch(broker->market.instruments[i].close + bar);
}

/* Returns the first bar that leaves no equity, or `end`. */
static size_t add_up_equity(Broker *broker, size_t first, size_t end)
{
    double *restrict equity = broker->equity;
    for (size_t bar = first; bar < end; bar++)
        equity[bar] = broker->cash;
    for (size_t i = 0; i < broker->market.instrument_count; i++) {
        if (broker->positions[i].units == 0)
            continue;
        const Position position = broker->positions[i];
        const double *close = broker->market.instruments[i].close;
        double price = position.price, multiplier = costs_of(broker, i)->multiplier;
        for (size_t bar = first; bar < end; bar++) {
            price = isnan(close[bar]) ? price : close[bar];
            equity[bar] += profit_at(&position, price, multiplier);
        }
    }
    while (first < end && equity[first] > 0)
        first++;
    return first;
}

static void add_weights(const Broker *broker, Allocation *allocation, size_t instrument,
                        size_t first, size_t end)
{
    const double *close = broker->market.instruments[instrument].close, *equity = broker->equity;
    double *restrict gross = allocation->gross, *restrict net = allocation->net;
    Contribution *contribution = &allocation->contributions[instrument];
    double price = broker->positions[instrument].price, units = broker->positions[instrument].units;
    double multiplier = costs_of(broker, instrument)->multiplier, sum = contribution->weight;
    for (size_t bar = first; bar < end; bar++) {
        price = isnan(close[bar]) ? price : close[bar];
        double weight = units * price * multiplier / equity[bar];
        gross[bar] += fabs(weight);
        net[bar] += weight;
        sum += weight;
    }
    contribution->weight = sum;
    contribution->bars_held += end - first;
}

static void see_last_close(Position *position, const double *close, size_t first, size_t end)
{
    while (end > first && isnan(close[end - 1]))
        end--;
    if (end == first)
        return;
    position->price = position->close = close[end - 1];
    position->bar = end - 1;
}

void portfolio_drift(Broker *broker, Allocation *allocation, size_t end)
{
    size_t first = broker->bar + 1;
    if (end <= first)
        return;
    fetch_closes(broker, first, end);
    end = add_up_equity(broker, first, end);
    for (size_t i = 0; i < broker->market.instrument_count; i++) {
        if (broker->positions[i].units != 0)
            add_weights(broker, allocation, i, first, end);
        see_last_close(&broker->positions[i], broker->market.instruments[i].close, first, end);
    }
    broker->bar = end - 1;
}
