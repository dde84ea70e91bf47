#include "tests/ingest/extracted.h"

TEST(a_paragraph_starts_with_its_time)
{
    assert_extracts("srt",
                    "1\n00:00:01,000 --> 00:00:04,000\nBuy when\nit rises.\n\n"
                    "2\n00:00:05,000 --> 00:00:09,000\n20\n\n"
                    "3\n00:00:22,000 --> 00:00:24,000\ndays.\n\n"
                    "4\n00:00:25,000 --> 00:00:29,000\nSell.\n\n"
                    "5\n01:02:03,000 --> 01:02:05,000\nBye.\n",
                    "[0:01] Buy when it rises. 20 days.\n\n[0:25] Sell.\n\n[1:02:03] Bye.", "");
}

TEST(tags_go_and_comparisons_stay)
{
    assert_extracts(
        "vtt",
        "WEBVTT\nKind: captions\n\nintro\n00:01.000 --> 00:04.000 align:start\n"
        "<v Ann>{\\an8}<i>Buy</i> if a<b and c>d<00:00:02.500><c.red> &amp; e &lt; 3</c>",
        "[0:01] Buy if a<b and c>d & e < 3", "");
}

TEST(scrolling_captions_are_read_once)
{
    assert_extracts("vtt",
                    "WEBVTT\n\n00:00.000 --> 00:02.000\n \nbuy<00:00:01.000><c> when</c>\n\n"
                    "00:02.000 --> 00:02.010\nbuy when\n \n\n"
                    "00:02.010 --> 00:04.000\nbuy when\nit rises\n",
                    "[0:00] buy when it rises", "");
}

TEST(loosely_written_files_are_read)
{
    assert_extracts("srt", "1 \n0:0:1.5-->0:0:4\nBuy\n2\n0:0:5 --> 0:0:6\nnow", "[0:01] Buy now",
                    "");
    assert_extracts("srt", "1\n\n00:00:01,000 --> 00:00:04,000\n\nBuy\n\n\n", "[0:01] Buy", "");
    assert_extracts("srt", "0:00:01.000,0:00:04.000\nBuy\n", "[0:01] Buy", "");
}

TEST(what_no_player_shows_is_left_out)
{
    const char *const sources[] = {
        "WEBVTT\n\nNOTE sell\nall\n\n00:01.000 --> 00:04.000\nBuy",
        "WEBVTT\n\n00:01.000 --> 00:04.000\nBuy\n\n00:05.000 --> 00:05.001\nsell",
        "WEBVTT\n\nSTYLE\n::cue(.x) { opacity: 0 }\n\n00:01.000 --> 00:04.000\nBuy<c.x>sell</c>",
        "1\n00:00:01,000 --> 00:00:04,000\nBuy<font color=\"#ffffff00\">sell</font>",
        "1\n00:00:01,000 --> 00:00:04,000\nBuy\U000e0073",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++)
        assert_extracts("vtt", sources[i], "[0:01] Buy", HIDDEN);
}

TEST(youtubes_xml_is_unescaped_twice)
{
    assert_extracts(
        "xml",
        "<transcript><text start='61.5' dur='2'>it&amp;#39;s &lt;i&gt;up&lt;/i&gt;</text>"
        "<text start='63' dur='2'/><text start='64'>RSI &amp;lt; 30</text></transcript>",
        "[1:01] it's up RSI < 30", "");
}

TEST(an_impossible_time_hides_its_caption)
{
    assert_extracts("xml",
                    "<transcript><text start='1e99'>a</text><text start='nan'>b</text>"
                    "<text start='-5'>c</text><text start='1'>Buy</text></transcript>",
                    "[0:01] Buy", HIDDEN);
}

TEST(a_number_that_ends_an_sbv_cue_is_speech)
{
    assert_extracts("srt",
                    "0:00:01.000,0:00:04.000\nThe period is\n200\n\n0:00:04.000,0:00:06.000\ndays",
                    "[0:01] The period is 200 days", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paragraph_starts_with_its_time),
        cmocka_unit_test(tags_go_and_comparisons_stay),
        cmocka_unit_test(scrolling_captions_are_read_once),
        cmocka_unit_test(loosely_written_files_are_read),
        cmocka_unit_test(what_no_player_shows_is_left_out),
        cmocka_unit_test(youtubes_xml_is_unescaped_twice),
        cmocka_unit_test(an_impossible_time_hides_its_caption),
        cmocka_unit_test(a_number_that_ends_an_sbv_cue_is_speech),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
