#include "web/wording.h"

#include <string.h>

#include "base/config.h"
#include "base/paths.h"
#include "base/provider_words.h"
#include "market/providers/provider.h"

/* A client's words for each action of base/message.h. The setting and its value follow them. */
static const struct {
    const char *action, *words;
} ACTIONS[] = {
    {"name", ""},
    {"terminal", ""},
    {"set", "pass "},
    {"raise", "raise "},
    {"lower", "lower "},
    {"upload", "upload that as a file"},
    {"resume", "resume it to continue"},
    {"review", "review the code, and approve it"},
    {"correct", "revise the run, or submit corrected code"},
    {"show", "its status says why"},
    {"list_results", "the run lists its results"},
    {"list_runs", "the list of runs shows them"},
    {"list_schedules", "the list of schedules shows them"},
    {"doctor", "ask the server's operator to run rbi doctor"},
};

/* What only the operator may read, such as a host, and what stands in its place. */
typedef struct {
    GRegex *pattern;
    const char *replacement;
} Hidden;

typedef struct {
    GArray *hidden;
    char *home, *lib, *config;
} ServerFacts;

/* Only where base/http.c puts a host, since one may be a plain word, such as "model". */
static void add_host(GArray *hidden, const char *setting, const char *name)
{
    const char *url = config_get(setting);
    g_autofree char *host = NULL;
    if (!url || !g_uri_split_network(url, G_URI_FLAGS_PARSE_RELAXED, NULL, &host, NULL, NULL))
        return;
    g_autofree char *escaped = g_regex_escape_string(host, -1);
    g_autofree char *pattern =
        g_strdup_printf("(?<=reach |certificate of |connection to |answer from )%s(?![\\w.-])"
                        "|(?<![\\w.-])%s(?= sent nothing| did not finish| redirects)",
                        escaped, escaped);
    g_array_append_vals(hidden, &(Hidden){g_regex_new(pattern, 0, 0, NULL), name}, 1);
}

static void *find_facts(void *unused G_GNUC_UNUSED)
{
    static ServerFacts facts;
    GArray *hidden = g_array_new(FALSE, FALSE, sizeof(Hidden));
    /* The command line stores these, and the service shows its runs too. */
    g_array_append_vals(hidden, &(Hidden){g_regex_new(PROVIDER_WORDS_PATTERN, 0, 0, NULL), "\\1"},
                        1);
    add_host(hidden, "RBI_LLM_URL", "the model's server");
    add_host(hidden, "RBI_ARXIV_URL", "arXiv");
    add_host(hidden, "RBI_YOUTUBE_URL", "YouTube");
    for (const Provider *const *provider = PROVIDERS; *provider; provider++)
        add_host(hidden, (*provider)->url_setting, "the provider");
    facts = (ServerFacts){hidden, path_in_home("/"), path_in_lib("/"), config_path()};
    return &facts;
}

static const ServerFacts *get_facts(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_facts, NULL);
}

char *wording_hide_server(const char *message)
{
    const ServerFacts *facts = get_facts();
    const char *url = g_str_has_prefix(message, "asking ") ? strstr(message, " at http") : NULL;
    GString *bare = g_string_new_len(message, url ? url - message : -1);
    g_string_replace(bare, facts->config, "the server's settings", 0);
    g_string_replace(bare, facts->lib, "", 0);
    g_string_replace(bare, facts->home, "", 0);
    for (guint i = 0; i < facts->hidden->len; i++) {
        const Hidden *hidden = &g_array_index(facts->hidden, Hidden, i);
        g_autofree char *rest =
            g_regex_replace(hidden->pattern, bare->str, -1, 0, hidden->replacement, 0, NULL);
        if (rest)
            g_string_assign(bare, rest);
    }
    return g_string_free(bare, FALSE);
}

static void hide_server(json_t *string)
{
    g_autofree char *text = wording_hide_server(json_string_value(string) ?: "");
    json_string_set(string, text);
}

static void word_mention(json_t *mention)
{
    const char *setting = json_get_string(mention, "setting"),
               *value = json_get_string(mention, "value");
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(ACTIONS); i++)
        if (json_says(mention, "action", ACTIONS[i].action))
            g_string_assign(text, ACTIONS[i].words);
    if (setting)
        g_string_append_printf(text, "\"%s\"%s%s", setting, value ? " " : "", value ?: "");
    json_object_set_new(mention, "text", json_string(text->str));
}

static void word_message(json_t *object)
{
    g_autoptr(GString) message = g_string_new(NULL);
    FOR_EACH_ITEM (part, json_object_get(object, "parts")) {
        (json_is_string(part) ? hide_server : word_mention)(part);
        g_string_append(message, json_string_value(part) ?: json_get_string(part, "text") ?: "");
    }
    json_object_set_new(object, "message", json_string(message->str));
}

/* A verdict's reason may be one of its result's warnings. */
static void word_reasons(const json_t *result)
{
    json_t *reasons = json_object_get(json_object_get(result, "verdict"), "reasons");
    FOR_EACH_ITEM (warning, json_object_get(result, "warnings")) {
        for (gsize n = 0; n < json_array_size(reasons); n++) {
            if (!json_equal(json_array_get(reasons, n), json_object_get(warning, "message")))
                continue;
            wording_apply(warning);
            json_array_set_new(reasons, n, json_copy(json_object_get(warning, "message")));
        }
    }
}

/* A schedule's failure event repeats its message. Any other summary is not the pipeline's. */
static bool is_message(const json_t *object, const char *key)
{
    return g_str_equal(key, "message") || g_str_equal(key, "fault") ||
           (g_str_equal(key, "summary") && json_says(object, "type", "failure"));
}

void wording_apply(json_t *document)
{
    FOR_EACH_ITEM (member, document)
        wording_apply(member);
    word_reasons(document);
    if (json_is_array(json_object_get(document, "parts")))
        word_message(document);
    FOR_EACH_MEMBER (key, member, document)
        if (json_is_string(member) && is_message(document, key))
            hide_server(member);
        else if (!g_str_equal(key, "params"))
            wording_apply(member);
}

bool wording_is_needed(const char *run)
{
    return strstr(run, "\"error\":") || strstr(run, "\"parts\":") || strstr(run, "repair_failed") ||
           strstr(run, "stale_data") || strstr(run, "\"failure\":{") ||
           strstr(run, get_facts()->home);
}

json_t *wording_list_actions(void)
{
    json_t *names = json_array();
    for (gsize i = 0; i < G_N_ELEMENTS(ACTIONS); i++)
        json_array_append_new(names, json_string(ACTIONS[i].action));
    return names;
}
