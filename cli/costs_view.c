#include "cli/costs_view.h"

#include <math.h>
#include <string.h>

#include "base/settings.h"
#include "cli/output.h"
#include "cli/wrap.h"

#define ROW "  %-19s %12s\n"
#define LIBRARYS_RULES                                                                             \
    "from backtesting.py's fill rules, uncorrected; rerun with --engine native for rbi's"

/* A cost that came out the other way has the second label. */
static void print_cost(double amount, const char *label, const char *reversed)
{
    if (amount != 0)
        output_text(ROW, amount < 0 ? reversed : label, figure(FIGURE_DECIMAL, fabs(amount)).text);
}

void print_costs(const Result *result)
{
    const ResultCosts *costs = result->costs;
    double paid = costs ? costs->commission : result->metrics.commissions;
    output_text(ROW, paid < 0 ? "Rebates" : "Commissions", figure(FIGURE_DECIMAL, fabs(paid)).text);
    if (!costs)
        return;
    print_cost(costs->spread, "Spread", "Spread earned");
    print_cost(costs->slippage, "Slippage", "Slippage earned");
    print_cost(costs->borrow, "Borrowing", "Borrowing earned");
    print_cost(costs->funding, "Funding paid", "Funding received");
    print_cost(costs->interest, "Interest earned", "Interest paid");
    print_cost(costs->dividends, "Dividends received", "Dividends paid");
    output_text(ROW, "Return before costs",
                figure(FIGURE_CHANGE, result->return_before_costs_pct).text);
}

void print_corrections(const Result *result)
{
    if (*rules_mark(result))
        output_text("  %-10s " LIBRARYS_RULES "\n", "Figures");
    FOR_EACH_POINTER (const ResultCorrection, correction, result->corrections) {
        output_text("  %-10s %s (%s)\n", correction_index == 0 ? "Corrected" : "",
                    correction->message, figure(FIGURE_COUNT, (double)correction->count).text);
    }
}

static int count_decimals(double number)
{
    int count = 0;
    for (; count < 12 && fabs(number - round(number)) > 1e-6 * fabs(number); count++)
        number *= 10;
    return count;
}

/* Free with g_free(). */
static char *describe_setting(const char *key, const json_t *value)
{
    bool is_in_points = g_str_has_suffix(key, "_points");
    g_autofree char *name = g_strndup(key, strlen(key) - (is_in_points ? strlen("_points") : 0));
    const Setting *setting = setting_find(name);
    g_autofree char *label = g_strdelimit(
        g_ascii_strdown(setting && setting->label ? setting->label : name, -1), "_", ' ');
    double number = json_number_value(value);
    if (json_is_true(value))
        return g_steal_pointer(&label);
    if (json_is_string(value))
        return g_strdup_printf("%s %s", label, json_string_value(value));
    if (is_in_points) /* a pip would get an exponent from %g */
        return g_strdup_printf("%s %.*f points", label, count_decimals(number), number);
    if (setting && setting->is_inverted)
        return g_strdup_printf("%s %.3g", label, 1 / number);
    if (setting && setting->units & UNITS_FRACTION)
        return g_strdup_printf("%s %g%%", label, 100 * number);
    if (number >= 1000 && number == floor(number))
        return g_strdup_printf("%s %s", label, figure(FIGURE_COUNT, number).text);
    return g_strdup_printf("%s %.15g", label, number);
}

void print_settings(const json_t *settings)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_MEMBER (key, value, settings) {
        /* Open trades are always closed at the end. No commission would pass for the usual one. */
        bool is_set = json_is_true(value) || json_is_string(value) || json_number_value(value) != 0;
        if (g_str_equal(key, "finalize_trades") || !(is_set || g_str_equal(key, "commission")))
            continue;
        g_autofree char *words = describe_setting(key, value);
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", words);
    }
    g_autofree char *lines = wrap(text->str, 13);
    if (text->len > 0)
        output_styled(STYLE_DIM, "  %-10s %s\n", "Settings", lines);
}

Figure count_cancelled(const Result *result)
{
    return figure(FIGURE_COUNT, result->orders ? result->orders->cancelled : NAN);
}

const char *rules_mark(const Result *result)
{
    return result_is_librarys(result) ? "*" : "";
}

void print_rules_footnote(void)
{
    output_styled(STYLE_DIM, "* " LIBRARYS_RULES "\n");
}
