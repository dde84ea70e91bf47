/* Which model to ask, where, and with which key. */
#pragma once

#include "base/error.h"

/* A provider that RBI_LLM can name. */
typedef struct {
    const char *name, *url, *model;
    const char *own_key; /* a setting that is sent to this URL and no other */
    double context_tokens, max_tokens;
    bool needs_key;
    bool is_capped; /* no host gives this model more than max_tokens */
} Preset;

/* Ends with a NULL name. */
extern const Preset PRESETS[];

/* For a URL that is not the preset's. */
#define OTHER_CONTEXT_TOKENS 64000
#define OTHER_MAX_TOKENS 32768

/* Returns the default for NULL, and NULL for a name that is none. */
const Preset *preset_find(const char *name);

typedef struct {
    char *url; /* the base URL, with any query */
    char *chat_url;
    const char *model;
    const char *key;        /* NULL if there is none for this endpoint */
    const char *key_advice; /* the next step when the key is missing or refused */
    bool needs_key;
    double context_tokens;
    double max_tokens; /* 0 leaves it to the server */
    bool is_capped;    /* the model gives no more than that */
    double tries, backoff_seconds, stall_seconds, timeout_seconds;
} Endpoint;

/* Reads the RBI_LLM* settings. Free with endpoint_free(). */
Endpoint *endpoint_from_settings(GError **error);

/* An endpoint other than that of the settings. `url` and `model` may be NULL for the preset's. It
 * has a key only if the settings hold one for that same server. Free with endpoint_free(). */
Endpoint *endpoint_new(const Preset *preset, const char *url, const char *model, GError **error);

/* Whether the config file names this server, so that the file's RBI_LLM_KEY is meant for it. */
bool endpoint_is_in_file(const Endpoint *endpoint);

/* Fails if the endpoint needs a key and has none. */
bool endpoint_check_key(const Endpoint *endpoint, GError **error);

void endpoint_free(Endpoint *endpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Endpoint, endpoint_free)
