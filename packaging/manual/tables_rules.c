#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/request_limits.h"
#include "base/settings.h"
#include "base/variables.h"
#include "broker/tally.h"
#include "llm/endpoint.h"
#include "market/terms.h"
#include "packaging/manual/tables.h"
#include "results/claims/replication.h"
#include "results/metrics/table.h"
#include "store/accounts.h"
#include "verify/policy/policy.h"

#define NUMBER(value) keep(write_number(value))
#define RANGE(least, most) WORDS("%s to %s", NUMBER(least), NUMBER(most))

/* As in 604,800, 0.000001 and 1e15. */
static char *write_number(double value)
{
    if (value >= 1e7 && value == pow(10, round(log10(value))))
        return g_strdup_printf("1e%.0f", log10(value));
    g_autoptr(GRegex) zeros = g_regex_new("\\.?0*$", 0, 0, NULL);
    g_autoptr(GRegex) thousands =
        g_regex_new("^-?\\d{1,3}(?=(\\d{3})+$)|\\G\\d{3}(?=(\\d{3})+$)", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace(zeros, WORDS("%.6f", value), -1, 0, "", 0, NULL);
    return g_regex_replace(thousands, plain, -1, 0, "\\0,", 0, NULL);
}

void put_variables(GString *page)
{
    HEAD(page, "setting", "meaning", "default", "range");
    for (const Variable *row = VARIABLES; row->name; row++) {
        bool is_number = row->most > 0;
        g_autofree char *usual = g_strjoin(" ", NUMBER(row->by_default),
                                           g_strcmp0(row->unit, "seconds") ? row->unit : "s", NULL);
        ROW(page, CODE(row->name), row->help, is_number && !isnan(row->by_default) ? usual : NULL,
            is_number ? RANGE(row->least, row->most) : NULL);
    }
}

void put_flag_ranges(GString *page)
{
    HEAD(page, "flag", "range");
    for (const Setting *const *table =
             (const Setting *[]){SETTINGS, REQUEST_SETTINGS, REPAIR_SETTINGS, NULL};
         *table; table++)
        for (const Setting *row = *table; row->name; row++)
            if (row->units || row->kind == SETTING_PLAIN_NUMBER ||
                row->kind == SETTING_WHOLE_NUMBER)
                ROW(page, WORDS("`--%s`", keep(setting_flag(row))), RANGE(row->least, row->most));
}

void put_quotas(GString *page)
{
    HEAD(page, "limit", "default", "range");
    for (const QuotaRule *row = QUOTAS; row < QUOTAS + QUOTA_COUNT; row++) {
        double usual = (double)row->by_default;
        ROW(page, CODE(row->name),
            g_str_has_suffix(row->name, "_bytes") ? WORDS("%s MiB", NUMBER(usual / MIB))
                                                  : NUMBER(usual),
            RANGE(0, (double)LARGEST_COUNT));
    }
}

void put_metrics(GString *page)
{
    HEAD(page, "metric", "shown as", "definition");
    for (const Metric *metric = METRICS; metric->name; metric++)
        ROW(page, CODE(metric->name), metric->label, metric->help);
}

void put_markets(GString *page)
{
    HEAD(page, "`--market`", "commission", "spread", "whole units");
    for (const UsualCosts *row = MARKETS; row->name; row++) {
        g_autoptr(GString) fee = g_string_new(WORDS("%gbp", row->commission * 1e4));
        if (row->fee_per_contract > 0)
            g_string_append_printf(fee, ", or %g a contract with `--multiplier`",
                                   row->fee_per_contract);
        ROW(page, CODE(row->name), fee->str,
            row->spread > 0 ? WORDS("%gbp", row->spread * 1e4) : "none",
            row->is_fractional ? "no" : "yes");
    }
}

void put_corrections(GString *page)
{
    HEAD(page, "`kind`", "what rbi did");
    for (Correction kind = 0; kind < CORRECTIONS; kind++)
        ROW(page, CODE(CORRECTION_TEXTS[kind].kind), CORRECTION_TEXTS[kind].message);
}

void put_tolerances(GString *page)
{
    HEAD(page, "metric", "points", "share of the claim");
    const Tolerance *row = TOLERANCES;
    do
        ROW(page, row->metric ? CODE(row->metric) : "any other", NUMBER(row->points),
            WORDS("%g%%", row->share * 100));
    while (row++->metric);
}

void put_presets(GString *page)
{
    HEAD(page, "`RBI_LLM`", "endpoint", "model", "key", "context", "tokens of an answer");
    for (const Preset *row = PRESETS; row->name; row++)
        ROW(page, WORDS("`%s`%s", row->name, row == PRESETS ? " (default)" : ""), CODE(row->url),
            CODE(row->model), row->needs_key ? CODE(row->own_key ?: "RBI_LLM_KEY") : "none",
            NUMBER(row->context_tokens), NUMBER(row->max_tokens));
    ROW(page, "any other", "`RBI_LLM_URL`", "`RBI_LLM_MODEL`", "`RBI_LLM_KEY`",
        NUMBER(OTHER_CONTEXT_TOKENS), NUMBER(OTHER_MAX_TOKENS));
}

static bool is_package(const Module *module)
{
    return !strchr(module->name, '.') && !g_str_equal(module->name, "builtins");
}

/* Packages without submodules share the last row. */
void put_modules(GString *page)
{
    g_autoptr(GString) plain = g_string_new("");
    HEAD(page, "package", "its modules");
    for (const Module *package = POLICY_MODULES; package->name; package++) {
        g_autoptr(GString) parts = g_string_new("");
        g_autofree char *prefix = g_strconcat(package->name, ".", NULL);
        for (const Module *module = POLICY_MODULES; module->name; module++)
            if (g_str_has_prefix(module->name, prefix))
                g_string_append_printf(parts, "%s`%s`", parts->len ? ", " : "",
                                       module->name + strlen(prefix));
        if (is_package(package) && parts->len)
            ROW(page, CODE(package->name), parts->str);
        else if (is_package(package))
            g_string_append_printf(plain, "%s`%s`", plain->len ? ", " : "", package->name);
    }
    g_string_append_printf(page, "\nAlso %s.\n", plain->str);
}

void put_gate_rules(GString *page)
{
    for (Rule rule = 0; rule <= RULE_MISTAKE; rule++)
        g_string_append_printf(page, "`%s`%s", rule_name(rule), rule < RULE_MISTAKE ? ", " : ".\n");
}
