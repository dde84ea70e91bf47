#include "broker/terms.h"

#include <math.h>
#include <string.h>

// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name can have none
#define NUMBER(part, name) {#name, offsetof(BrokerSetup, part.name), false}
#define FLAG(name) {#name, offsetof(BrokerSetup, terms.name), true}
// clang-format on

static const struct {
    const char *name;
    size_t offset;
    bool is_flag;
} SETTINGS[] = {
    NUMBER(terms, cash),
    NUMBER(terms, margin),
    NUMBER(terms, cash_rate),
    NUMBER(terms, borrow_rate),
    NUMBER(costs, commission),
    NUMBER(costs, fee_per_unit),
    NUMBER(costs, fee_per_order),
    NUMBER(costs, spread),
    NUMBER(costs, spread_points),
    NUMBER(costs, slippage),
    NUMBER(costs, slippage_points),
    NUMBER(costs, multiplier),
    FLAG(trade_on_close),
    FLAG(hedging),
    FLAG(exclusive_orders),
    FLAG(finalize_trades),
    {"fractional", offsetof(BrokerSetup, is_fractional), true},
    {"fractional_unit", offsetof(BrokerSetup, fractional_unit), false},
};

BrokerSetup broker_setup_new(void)
{
    return (BrokerSetup){
        .terms.margin = 1, .costs.multiplier = 1, .fractional_unit = FRACTIONAL_UNIT};
}

void broker_setup_set_number(BrokerSetup *setup, const char *name, double value)
{
    for (size_t i = 0; i < sizeof SETTINGS / sizeof *SETTINGS; i++) {
        void *field = (char *)setup + SETTINGS[i].offset;
        if (strcmp(SETTINGS[i].name, name) != 0)
            continue;
        if (SETTINGS[i].is_flag)
            *(bool *)field = value != 0;
        else
            *(double *)field = value;
    }
}

void broker_setup_set_text(BrokerSetup *setup, const char *name, const char *value)
{
    if (strcmp(name, "market") == 0) {
        setup->costs.is_future = strcmp(value, "futures") == 0;
        setup->is_fx = strcmp(value, "fx") == 0;
    }
    setup->has_carry |= strcmp(name, "carry") == 0;
}

const char *broker_setup_finish(BrokerSetup *setup)
{
    const Terms *terms = &setup->terms;
    Costs *costs = &setup->costs;
    if (!(terms->cash > 0 && terms->cash < INFINITY))
        return "cash should be above 0";
    if (!(terms->margin > 0 && terms->margin <= 1))
        return "margin should be between 0 and 1";
    if (!(costs->commission >= -0.1 && costs->commission < 0.1))
        return "commission should be between -10% and 10%";
    if (!(costs->fee_per_order >= 0 && costs->fee_per_unit >= 0))
        return "a fee should not be below 0";
    if (!(fabs(costs->spread) < 1 && costs->slippage >= 0 && costs->slippage < 1 &&
          costs->spread_points >= 0 && costs->slippage_points >= 0))
        return "the spread and slippage should be fractions of the price";
    if (!(costs->multiplier > 0))
        return "the multiplier should be above 0";
    if (!(setup->fractional_unit >= 1e-18 && setup->fractional_unit <= 1))
        return "fractional_unit should be between 1e-18 and 1";
    costs->is_future |=
        setup->is_fx && setup->has_carry; /* which is all that a pair costs to hold */
    double steps = 1 / setup->fractional_unit;
    bool is_whole = fabs(steps - rint(steps)) < steps * 1e-12;
    costs->steps_per_unit = !setup->is_fractional ? 1 : is_whole ? rint(steps) : steps;
    return NULL;
}
