#include "jobs/upkeep/doctor.h"

#include <string.h>

#include "base/file.h"
#include "base/paths.h"
#include "execute/backtest.h"
#include "execute/harness/kernel_choice.h"
#include "execute/harness/python.h"
#include "ingest/ingest.h"
#include "jobs/upkeep/health.h"
#include "llm/endpoint.h"
#include "market/data/load.h"
#include "store/store.h"
#include "verify/gate.h"

#define HONEST                                                                                     \
    "from backtesting import Strategy\n"                                                           \
    "import talib\n"                                                                               \
    "class Hold(Strategy):\n"                                                                      \
    "    def init(self):\n"                                                                        \
    "        self.mean = self.I(talib.SMA, self.data.Close, 5)\n"                                  \
    "    def next(self):\n"                                                                        \
    "        if not self.position:\n"                                                              \
    "            self.buy()\n"
#define FORBIDDEN "import socket\n" HONEST

#define PDF_WORDS "Buy when the price closes above its average."
#define PDF                                                                                        \
    "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"                                       \
    "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"                                           \
    "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F"   \
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"                                \
    "4 0 obj<</Length 77>>stream\nBT /F 12 Tf 72 500 Td (" PDF_WORDS                               \
    ") Tj ET    \nendstream endobj\n"                                                              \
    "trailer<</Root 1 0 R>>\n%%EOF\n"

/* Each check returns what it found, or NULL with an error. */
static char *check_store(GError **error)
{
    g_autofree char *home = path_in_home("");
    g_autofree char *probe = path_in_home(".doctor");
    g_autoptr(json_t) runs = store_list_runs(0, error);
    if (!runs || !file_write(probe, "", 0, error) || !file_remove_tree(probe, error) ||
        !health_check_home(error))
        return NULL;
    return g_strdup_printf("%s is writable, and its database is intact and lists every run", home);
}

static char *check_runtime(GError **error)
{
    g_autoptr(json_t) versions = python_versions(error);
    if (!versions)
        return NULL;
    GString *text = g_string_new(NULL);
    const char *const shown[] = {"python", "backtesting", "numpy", "pandas", "scipy", "ta-lib"};
    for (gsize i = 0; i < G_N_ELEMENTS(shown); i++)
        g_string_append_printf(text, "%s%s %s", i ? ", " : "", shown[i],
                               json_get_string(versions, shown[i]) ?: "missing");
    return g_string_free(text, FALSE);
}

static char *check_gate(GError **error)
{
    g_autoptr(Verdict) honest = gate_check(HONEST, strlen(HONEST));
    g_autoptr(Verdict) forbidden = gate_check(FORBIDDEN, strlen(FORBIDDEN));
    if (!verdict_passes(honest) || verdict_passes(forbidden))
        return error_null(error, ERROR_UNAVAILABLE, "it gave a wrong verdict\n" REINSTALL);
    return g_strdup("passes an honest strategy, and rejects a forbidden import");
}

static char *check_backtest(GError **error)
{
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Bars) bars = market_load(DEFAULT_DATA, NULL, warnings, error);
    g_autoptr(json_t) none = json_object();
    g_autofree char *output = NULL;
    BacktestJob job = {HONEST, bars, NULL, none, none, .limits = limits_default()};
    g_autoptr(Backtest) backtest = bars ? backtest_run(&job, &output, error) : NULL;
    const char *worker = backtest ? json_get_string(backtest->worker, "worker") : NULL;
    return backtest ? g_strdup_printf("a strategy ran on %zu bars in the sandbox%s%s", bars->count,
                                      worker ? " of " : "", worker ?: "")
                    : NULL;
}

static char *check_pdf(GError **error)
{
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(GBytes) pdf = g_bytes_new_static(PDF, strlen(PDF));
    g_autofree char *text = ingest_extract(pdf, "pdf", warnings, error);
    if (text && !strstr(text, PDF_WORDS))
        return error_null(error, ERROR_UNAVAILABLE,
                          "a test page was misread\ninstall poppler-data, then " REINSTALL);
    return text ? g_strdup("a test page was read in the sandbox") : NULL;
}

static char *check_model(GError **error)
{
    g_autoptr(Endpoint) endpoint = endpoint_from_settings(error);
    if (!endpoint || !endpoint_check_key(endpoint, error))
        return NULL;
    return g_strdup_printf("%s at %s, %s (not called)", endpoint->model, endpoint->url,
                           endpoint->key ? "with a key" : "with no key");
}

static const struct {
    const char *name;
    char *(*run)(GError **error);
    bool needs_sandbox;
    const char *on_error; /* --code works with no model, so its lack is only a warning */
} CHECKS[] = {
    {"backtest", check_backtest, true, "failed"}, {"pdf", check_pdf, true, "failed"},
    {"gate", check_gate, false, "failed"},        {"runtime", check_runtime, false, "failed"},
    {"store", check_store, false, "failed"},      {"model", check_model, false, "warning"},
};

static void add_check(json_t *report, const char *name, const char *status, const char *message)
{
    json_array_append_new(json_object_get(report, "checks"),
                          json_pack("{s:o, s:s, s:o}", "name", json_clean_string(name), "status",
                                    status, "message", json_clean_string(message)));
    if (g_str_equal(status, "failed"))
        json_object_set_new(report, "ok", json_false());
}

static bool check_sandbox(json_t *report)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) layers = python_try_layers(&error);
    const char *found = kernel_in_use() == KERNEL_GVISOR ? "starts on gVisor's kernel, and seals"
                                                         : "starts, and seals";
    add_check(report, "sandbox", layers ? "ok" : "failed", layers ? found : error->message);
    FOR_EACH_ITEM (layer, layers)
        add_check(report, json_get_string(layer, "name") ?: "",
                  json_get_flag(layer, "holds") ? "ok" : "failed",
                  json_get_string(layer, "message") ?: "");
    return layers != NULL;
}

/* As rbi serve would find it. Other commands do without, so a failure is only a warning. */
static void check_gvisor(json_t *report)
{
    g_autoptr(GError) error = NULL;
    bool works = kernel_try_gvisor(&error);
    kernel_set_default(KERNEL_HOST);
    add_check(report, "gvisor", works ? "ok" : "warning",
              works ? "every layer holds on it too, so rbi serve, worker and executor use it"
                    : error->message);
}

json_t *doctor_examine(void)
{
    json_t *report = json_pack("{s:b, s:[]}", "ok", true, "checks");
    bool has_sandbox = check_sandbox(report);
    if (has_sandbox && kernel_may_be_gvisor())
        check_gvisor(report);
    for (gsize i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        if (CHECKS[i].needs_sandbox && !has_sandbox)
            continue;
        g_autoptr(GError) error = NULL;
        g_autofree char *found = CHECKS[i].run(&error);
        add_check(report, CHECKS[i].name, found ? "ok" : CHECKS[i].on_error,
                  found ?: error->message);
    }
    return report;
}
