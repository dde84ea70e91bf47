#include "cli/costs_view.h"

#include <math.h>

#include "cli/output.h"

#define ROW "  %-19s %12s\n"
#define LIBRARYS_RULES "from the library's rules, uncorrected; a native rerun gives rbi's figures"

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
