#include "tests/support/unit.h"

#include "llm/chat.h"
#include "llm/stream.h"

static const char EVENTS[] =
    ": keep-alive\r\n\r\n"
    "data: "
    "{\"model\":\"m\",\"choices\":[{\"delta\":{\"content\":null,\"reasoning_content\":\"é\"}}]}"
    "\r\n\r\n"
    "event: message\ndata:{\"choices\":\ndata: [{\"delta\":{\"content\":\"🌙 a\"}}]}\n\n"
    "data: {\"choices\":[{\"delta\":{\"content\":\"b\"},\"finish_reason\":\"stop\"}]}\r\r"
    "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":7}}\n\n"
    "data: [DONE]\n\n";

TEST(chunks_may_split_at_any_byte)
{
    for (gsize split = 0; split < sizeof EVENTS; split++) {
        g_autoptr(Stream) stream = stream_new();
        stream_feed(stream, EVENTS, split);
        assert_false(stream_feed(stream, EVENTS + split, strlen(EVENTS) - split));
        assert_string_equal(stream->content->str, "🌙 ab");
        assert_string_equal(stream->reasoning->str, "é");
        assert_string_equal(stream->finish_reason, "stop");
        assert_string_equal(stream->model, "m");
        assert_int_equal(json_get_integer(stream->usage, "prompt_tokens"), 7);
    }
}

TEST(a_stream_that_is_cut_before_its_finish_has_none)
{
    gsize finish = strstr(EVENTS, "\"stop\"}]}") + strlen("\"stop\"}]}") - EVENTS;
    for (gsize cut = 0; cut < sizeof EVENTS; cut++) {
        g_autoptr(Stream) stream = stream_new();
        stream_feed(stream, EVENTS, cut);
        stream_finish(stream);
        assert_int_equal(stream->finish_reason != NULL, cut >= finish);
    }
}

TEST(inline_reasoning_is_skipped)
{
    assert_string_equal(chat_skip_reasoning("<think>a</think>\n\nb"), "b");
    assert_string_equal(chat_skip_reasoning("a </think> more</think>b"), "b");
    assert_string_equal(chat_skip_reasoning("\n<think>never ends"), "");
    assert_string_equal(chat_skip_reasoning("plain"), "plain");
}

TEST(a_byte_order_mark_does_not_hide_the_first_event)
{
    const char *events = "\uFEFFdata: {\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n"
                         "data: {\"choices\":[{\"delta\":{\"content\":\"b\"}}]}\n\n";
    g_autoptr(Stream) stream = stream_new();
    stream_feed(stream, events, strlen(events));
    assert_string_equal(stream->content->str, "ab");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_may_split_at_any_byte),
        cmocka_unit_test(a_stream_that_is_cut_before_its_finish_has_none),
        cmocka_unit_test(inline_reasoning_is_skipped),
        cmocka_unit_test(a_byte_order_mark_does_not_hide_the_first_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
