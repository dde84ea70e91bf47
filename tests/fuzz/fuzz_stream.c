/* A model's server-sent events. However they are split, the answer is the same. */
#include "tests/fuzz/fuzz.h"

#include "llm/stream.h"

static bool are_same(const json_t *one, const json_t *other)
{
    return one == other || json_equal(one, other);
}

FUZZ(stream)
{
    const char *bytes = bytes_text(input);
    gsize size = g_bytes_get_size(input);
    g_autoptr(Stream) whole = stream_new();
    stream_feed(whole, bytes, size);
    stream_finish(whole);

    g_autoptr(Stream) split = stream_new();
    for (gsize at = 0; at < size && stream_feed(split, bytes + at, input_piece(input, at));)
        at += input_piece(input, at);
    stream_finish(split);

    require(g_string_equal(whole->content, split->content));
    require(g_string_equal(whole->reasoning, split->reasoning));
    require(g_strcmp0(whole->model, split->model) == 0);
    require(g_strcmp0(whole->finish_reason, split->finish_reason) == 0);
    require(are_same(whole->usage, split->usage) && are_same(whole->failure, split->failure));
    require(whole->is_done == split->is_done && whole->is_garbled == split->is_garbled);

    require(g_utf8_validate_len(whole->content->str, whole->content->len, NULL));
    require(g_utf8_validate_len(whole->reasoning->str, whole->reasoning->len, NULL));
    require(whole->content->len + whole->reasoning->len <= size);
}
