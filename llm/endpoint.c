#include "llm/endpoint.h"

#include "base/config.h"
#include "base/text.h"

/* Reasoning counts against max_tokens, so each is generous. The first row is the default. */
const Preset PRESETS[] = {
    {"deepseek", "https://api.deepseek.com", "deepseek-flash", "DEEPSEEK_API_KEY", 1e6, 65536,
     .needs_key = true},
    {"openrouter", "https://openrouter.ai/api/v1", "deepseek/deepseek-r1", NULL, 64000, 16000,
     .needs_key = true, .is_capped = true},
    {"ollama", "http://localhost:11434/v1", "deepseek-r1", NULL, 32768, 32768, .needs_key = false},
    {NULL},
};

const Preset *preset_find(const char *name)
{
    for (const Preset *preset = PRESETS; preset->name; preset++)
        if (!name || g_str_equal(name, preset->name))
            return preset;
    return NULL;
}

/* Returns "scheme://host:port", or NULL if `url` is not http or https. */
static char *origin_of(const char *url)
{
    g_autoptr(GUri) uri = url ? g_uri_parse(url, G_URI_FLAGS_SCHEME_NORMALIZE, NULL) : NULL;
    if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri) || g_uri_get_userinfo(uri) ||
        !g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(uri)))
        return NULL;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    return g_strdup_printf("%s://%s:%d", g_uri_get_scheme(uri), host, g_uri_get_port(uri));
}

static bool same_origin(const char *a, const char *b)
{
    g_autofree char *first = origin_of(a);
    g_autofree char *second = origin_of(b);
    return first && g_strcmp0(first, second) == 0;
}

bool endpoint_is_in_file(const Endpoint *endpoint)
{
    const Preset *preset = preset_find(config_get_from_file("RBI_LLM"));
    const char *file_url = config_get_from_file("RBI_LLM_URL") ?: preset ? preset->url : NULL;
    return same_origin(endpoint->url, file_url);
}

static void choose_key(Endpoint *endpoint, const Preset *preset)
{
    bool is_preset_url = same_origin(endpoint->url, preset->url);
    const char *general = config_get("RBI_LLM_KEY");
    const char *own = preset->own_key ? config_get(preset->own_key) : NULL;
    /* A key in the config file was set for the endpoint that the file names. */
    bool general_fits =
        general && (config_is_from_environment("RBI_LLM_KEY") || endpoint_is_in_file(endpoint));
    bool own_wins = own && is_preset_url &&
                    (!general_fits || (config_is_from_environment(preset->own_key) &&
                                       !config_is_from_environment("RBI_LLM_KEY")));
    endpoint->key = own_wins ? own : general_fits ? general : NULL;

    if (preset->own_key && is_preset_url && (own_wins || !general_fits))
        endpoint->key_advice =
            "run rbi init, set DEEPSEEK_API_KEY to a valid key, or choose another model with "
            "RBI_LLM=openrouter, RBI_LLM=ollama or RBI_LLM_URL";
    else if (general && !general_fits)
        endpoint->key_advice = "the config file's RBI_LLM_KEY is for another endpoint, and was not "
                               "sent; set RBI_LLM_KEY in the environment";
    else if (own && !general)
        endpoint->key_advice =
            "DEEPSEEK_API_KEY goes to DeepSeek alone; set RBI_LLM_KEY for this endpoint";
    else
        endpoint->key_advice = "set RBI_LLM_KEY to a valid key for this endpoint";
}

static bool read_numbers(Endpoint *endpoint, GError **error)
{
    return config_read("RBI_LLM_CONTEXT", &endpoint->context_tokens, error) &&
           config_read("RBI_LLM_MAX_TOKENS", &endpoint->max_tokens, error) &&
           config_read("RBI_LLM_TRIES", &endpoint->tries, error) &&
           config_read("RBI_LLM_BACKOFF", &endpoint->backoff_seconds, error) &&
           config_read("RBI_LLM_STALL", &endpoint->stall_seconds, error) &&
           config_read("RBI_LLM_TIMEOUT", &endpoint->timeout_seconds, error);
}

/* Puts `path` before any query, such as Azure's. People paste the whole address as often as the
 * base. */
static char *with_path(const char *url, const char *path)
{
    g_autoptr(GRegex) parts =
        g_regex_new("^([^?#]*?)(?:/chat/completions)?/*(\\?[^#]*)?(?:#.*)?$", 0, 0, NULL);
    g_autofree char *joined = g_strconcat("\\1", path, "\\2", NULL);
    return g_regex_replace(parts, url, -1, 0, joined, 0, NULL);
}

/* The URL is shown and recorded. */
static bool holds_key(const char *url)
{
    return g_regex_match_simple("[?&][-\\w]*(key|token)=", url, G_REGEX_CASELESS, 0);
}

/* Returns the most tokens that the model gives, or 0 if that is not known. */
static double find_cap(const char *model)
{
    for (const Preset *preset = PRESETS; preset->name; preset++)
        if (preset->is_capped && g_str_equal(model, preset->model))
            return preset->max_tokens;
    return 0;
}

/* `url` and `model` may be NULL for the preset's. */
static Endpoint *new_without_key(const Preset *preset, const char *url, const char *model,
                                 GError **error)
{
    url = url ?: preset->url;
    model = model ?: preset->model;
    if (!g_utf8_validate(url, -1, NULL) || !same_origin(url, url) || holds_key(url))
        return error_null(error, ERROR_INPUT,
                          "RBI_LLM_URL is not a plain http or https URL\ngive the base URL, such "
                          "as http://localhost:8080/v1, and put any key in RBI_LLM_KEY");
    if (!g_utf8_validate(model, -1, NULL))
        return error_null(error, ERROR_INPUT, "RBI_LLM_MODEL is not UTF-8\ntype the name again");

    bool is_preset_url = same_origin(url, preset->url);
    double cap = find_cap(model);
    bool has_preset_limit = is_preset_url && !preset->is_capped;
    g_autoptr(Endpoint) endpoint = g_new(Endpoint, 1);
    *endpoint = (Endpoint){
        .url = with_path(url, ""),
        .chat_url = with_path(url, "/chat/completions"),
        .model = model,
        .needs_key = preset->needs_key && is_preset_url,
        .context_tokens = is_preset_url ? preset->context_tokens : OTHER_CONTEXT_TOKENS,
        .max_tokens = cap > 0            ? cap
                      : has_preset_limit ? preset->max_tokens
                                         : OTHER_MAX_TOKENS,
    };
    if (!read_numbers(endpoint, error))
        return NULL;
    endpoint->is_capped = cap > 0 && endpoint->max_tokens >= cap;
    return g_steal_pointer(&endpoint);
}

Endpoint *endpoint_from_settings(GError **error)
{
    const Preset *preset = preset_find(config_get("RBI_LLM"));
    if (!preset) {
        return error_null(error, ERROR_INPUT,
                          "RBI_LLM is \"%s\", which is not a preset\nuse deepseek, openrouter or "
                          "ollama; for any other endpoint, set RBI_LLM_URL and RBI_LLM_MODEL",
                          EXCERPT(config_get("RBI_LLM"), 40));
    }
    Endpoint *endpoint =
        new_without_key(preset, config_get("RBI_LLM_URL"), config_get("RBI_LLM_MODEL"), error);
    if (endpoint)
        choose_key(endpoint, preset);
    return endpoint;
}

/* Unlike choose_key(), it cannot assume that the variable RBI_LLM_KEY is meant for this server. */
static const char *known_key(const Endpoint *endpoint)
{
    g_autoptr(Endpoint) present = endpoint_from_settings(NULL);
    if (present && present->key && same_origin(endpoint->url, present->url))
        return present->key;
    const char *key = endpoint_is_in_file(endpoint) ? config_get_from_file("RBI_LLM_KEY") : NULL;
    for (const Preset *preset = PRESETS; !key && preset->name; preset++)
        if (preset->own_key && same_origin(endpoint->url, preset->url))
            key = config_get(preset->own_key);
    return key;
}

Endpoint *endpoint_new(const Preset *preset, const char *url, const char *model, GError **error)
{
    Endpoint *endpoint = new_without_key(preset, url, model, error);
    if (endpoint) {
        endpoint->key = known_key(endpoint);
        endpoint->key_advice = "give a valid key for this endpoint";
    }
    return endpoint;
}

bool endpoint_check_key(const Endpoint *endpoint, GError **error)
{
    if (endpoint->needs_key && !endpoint->key)
        return error_set(error, ERROR_UNAVAILABLE, "no model is set up: %s needs a key\n%s",
                         endpoint->url, endpoint->key_advice);
    return true;
}

void endpoint_free(Endpoint *endpoint)
{
    g_free(endpoint->url);
    g_free(endpoint->chat_url);
    g_free(endpoint);
}
