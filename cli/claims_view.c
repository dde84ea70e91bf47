#include "cli/claims_view.h"

#include <math.h>

#include "cli/figures.h"
#include "cli/output.h"
#include "cli/wrap.h"
#include "market/dating.h"

#define ROW "  %-22s %10s %11s  "
#define AGREES "%-16s"
#define SINCE " %17s\n"
#define LABEL_WIDTH 13

static void print_item(const char *label, const char *text)
{
    g_autofree char *lines = wrap(text, LABEL_WIDTH);
    output_text("  %-10s %s\n", label, lines);
}

static Figure figure_in(const Metric *metric, const Metrics *metrics)
{
    return figure(metric ? metric->kind : FIGURE_DECIMAL,
                  metric && metrics ? *metric_in(metric, metrics) : NAN);
}

static void print_claim(const Replication *replication, const Claim *claim)
{
    const Metric *metric = metric_named(claim->metric);
    FigureKind kind = metric ? metric->kind : FIGURE_DECIMAL;
    output_text(ROW, metric ? metric->label : claim->metric, figure(kind, claim->claimed).text,
                figure(kind, claim->measured).text);
    g_autofree char *words =
        json_is_boolean(claim->agrees)
            ? g_strdup_printf(
                  "%s (+/-%s)", json_is_true(claim->agrees) ? "yes" : "no",
                  figure(kind == FIGURE_COUNT ? kind : FIGURE_DECIMAL, claim->tolerance).text)
            : g_strdup("cannot tell");
    output_styled(json_is_true(claim->agrees)    ? STYLE_GOOD
                  : json_is_false(claim->agrees) ? STYLE_BAD
                                                 : STYLE_DIM,
                  AGREES, words);
    output_text(SINCE, figure_in(metric, replication->since_published).text);
}

static void print_unclaimed(const char *label, const Metric *metric, const Metrics *then,
                            const Metrics *since)
{
    output_text(ROW AGREES SINCE, label, "", figure_in(metric, then).text, "",
                figure_in(metric, since).text);
}

static bool is_claimed(const Replication *replication, const char *name)
{
    FOR_EACH_POINTER (const Claim, claim, replication->claims)
        if (g_strcmp0(claim->metric, name) == 0)
            return true;
    return false;
}

static void print_stretch(const char *label, const Stretch *stretch, const char *timezone,
                          const char *remark)
{
    if (!stretch)
        return;
    g_autofree char *text =
        g_strdup_printf("%.10s to %.10s, %s%s", SHORT(dating_show(stretch->start, timezone)),
                        SHORT(dating_show(stretch->end, timezone)), stretch->costs, remark);
    print_item(label, text);
}

void print_replication(const Replication *replication, const char *timezone)
{
    if (!replication)
        return;
    const char *outcome = replication->outcome ?: "";
    g_autofree char *sentence = wrap(replication->sentence, 0);
    output_styled(g_str_equal(outcome, "reproduced")       ? STYLE_GOOD
                  : g_str_equal(outcome, "not_reproduced") ? STYLE_BAD
                                                           : STYLE_WARNING,
                  "\n%s\n\n", sentence);
    output_styled(STYLE_BOLD, ROW AGREES SINCE, "", "Claimed", "Reproduced", "Agrees",
                  "Since publication");
    FOR_EACH_POINTER (const Claim, claim, replication->claims)
        print_claim(replication, claim);
    for (const char *const *name =
             (const char *[]){"cagr_pct", "sharpe_standard", "max_drawdown_pct", NULL};
         *name; name++)
        if (!is_claimed(replication, *name))
            print_unclaimed(metric_named(*name)->label, metric_named(*name), replication->in_period,
                            replication->since_published);
    const Stretch *then = replication->period_tested, *since = replication->since_tested;
    print_unclaimed("Buy and hold, a year", metric_named("cagr_pct"), then ? &then->buy_hold : NULL,
                    since ? &since->buy_hold : NULL);
    output_text("\n");
    print_stretch("Reproduced", then, timezone, "");
    g_autofree char *published = g_strconcat("; published ", replication->published, NULL);
    print_stretch("Since", since, timezone, published);
    FOR_EACH_ITEM (note, replication->notes)
        print_item(note_index == 0 ? "Note" : "", json_string_value(note));
}

void print_fit(const Fit *fit)
{
    if (!fit)
        return;
    FOR_EACH_MEMBER (key, text, fit->choices) {
        g_autofree char *label = g_strdelimit(g_strdup(key), "_", ' ');
        *label = g_ascii_toupper(*label);
        print_item(label, json_string_value(text));
    }
    FOR_EACH_ITEM (item, fit->assumed)
        print_item(item_index == 0 ? "Assumed" : "", json_string_value(item));
    FOR_EACH_ITEM (item, fit->left_out)
        print_item(item_index == 0 ? "Left out" : "", json_string_value(item));
}

void print_departures(const Fit *fit)
{
    for (guint i = 0; fit && i < fit->departures->len; i++)
        print_item(i == 0 ? "Differs" : "",
                   ((const Departure *)fit->departures->pdata[i])->message);
}

ShortText replication_in_brief(const Replication *replication)
{
    int agreeing = 0, told = 0;
    for (guint i = 0; replication && i < replication->claims->len; i++) {
        const Claim *claim = replication->claims->pdata[i];
        agreeing += json_is_true(claim->agrees);
        told += json_is_boolean(claim->agrees);
    }
    return text_take(told > 0 ? g_strdup_printf("%d/%d agree", agreeing, told) : g_strdup("-"));
}
