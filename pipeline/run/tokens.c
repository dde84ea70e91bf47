#include "pipeline/run/tokens.h"

static const char *const TOKEN_KINDS[] = {"prompt_tokens", "completion_tokens", "reasoning_tokens"};

/* The counts are the server's, and are summed, so each is held to a sane range. */
void exchange_note_tokens(json_t *entry, const json_t *usage)
{
    const json_t *details = json_object_get(usage, "completion_tokens_details");
    for (gsize i = 0; i < G_N_ELEMENTS(TOKEN_KINDS); i++) {
        const json_t *count =
            json_object_get(usage, TOKEN_KINDS[i]) ?: json_object_get(details, TOKEN_KINDS[i]);
        if (json_is_integer(count))
            json_object_set_new(entry, TOKEN_KINDS[i],
                                json_integer(CLAMP(json_integer_value(count), 0, G_MAXINT32)));
    }
}

json_t *exchanges_summary(const Run *run)
{
    json_t *entries = run->exchanges;
    json_t *summary = json_pack("{s:n, s:n, s:n, s:I}", "url", "asked", "answered", "requests",
                                (json_int_t)json_array_size(entries));
    FOR_EACH_ITEM (entry, entries)
        json_object_update_existing(summary, entry);

    for (gsize kind = 0; kind < G_N_ELEMENTS(TOKEN_KINDS); kind++) {
        json_int_t total = 0;
        bool is_known = false;
        FOR_EACH_ITEM (entry, entries) {
            total += json_get_integer(entry, TOKEN_KINDS[kind]);
            is_known |= json_object_get(entry, TOKEN_KINDS[kind]) != NULL;
        }
        json_object_set_new(summary, TOKEN_KINDS[kind],
                            is_known ? json_integer(total) : json_null());
    }
    return summary;
}
