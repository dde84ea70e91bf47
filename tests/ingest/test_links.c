#include "tests/support/unit.h"

#include "ingest/ingest.h"
#include "ingest/youtube_link.h"

#define ID "aB3_dE6-hI9"

TEST(every_form_of_youtube_link_gives_its_video)
{
    const char *const links[] = {
        ID,
        "https://www.youtube.com/watch?v=" ID,
        "http://m.youtube.com/watch?app=desktop&v=" ID "&list=PL1&t=1m2s#top",
        "https://music.youtube.com/watch?v=" ID,
        "youtube.com/watch?feature=share&amp;v=" ID,
        "HTTPS://WWW.YOUTUBE.COM/watch/" ID,
        "https://youtu.be/" ID "?si=abc&t=5",
        "youtu.be/" ID "&feature=share",
        "https://www.youtube.com/shorts/" ID "/",
        "https://www.youtube.com/live/" ID "?feature=share",
        "//www.youtube-nocookie.com/embed/" ID "?start=3",
        "https://www.youtube.com/v/" ID,
        "https://www.youtube.com/attribution_link?a=x&u=%2Fwatch%3Fv%3D" ID "%26feature%3Dshare",
        " <https://www.youtube.com/watch\\?v\\=" ID ">\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(links); i++) {
        g_autofree char *id = youtube_link_id(links[i], NULL);
        assert_string_equal(id ? id : links[i], ID);
    }
}

TEST(other_links_are_refused_by_cause)
{
    const char *const cases[][2] = {
        {"https://notyoutube.com/watch?v=" ID, "not a YouTube link"},
        {"https://youtube.com.example.invalid/watch?v=" ID, "not a YouTube link"},
        {"https://youtube.com@example.invalid/watch?v=" ID, "not a YouTube link"},
        {"file://youtube.com/watch?v=" ID, "not a YouTube link"},
        {"aB3_dE6-hê", "not a YouTube link"}, /* 11 bytes */
        {"", "not a YouTube link"},
        {"https://www.youtube.com/playlist?list=PL1", "no single video"},
        {"https://www.youtube.com/embed/videoseries?list=PL1", "no single video"},
        {"https://www.youtube.com/@trader", "no single video"},
        {"https://www.youtube.com/watch?v=" ID "0", "no single video"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(youtube_link_id(cases[i][0], &error));
        assert_error(error, ERROR_INPUT, cases[i][1]);
    }
}

static bool is_remote(const char *kind, const char *location)
{
    g_autoptr(json_t) source = json_pack("{s:s, s:s}", "kind", kind, "location", location);
    return ingest_is_remote(source);
}

TEST(only_videos_and_links_to_pdfs_are_remote)
{
    assert_true(is_remote("youtube", ID));
    assert_true(is_remote("pdf", "https://example.invalid/a.pdf"));
    assert_true(is_remote("pdf", "arXiv:2401.01234"));
    assert_false(is_remote("pdf", "2401.01234.pdf"));
    assert_false(is_remote("text", "https://example.invalid/a.pdf"));
}

TEST(a_title_is_one_clean_line)
{
    g_autoptr(json_t) source =
        json_pack("{s:s, s:s}", "kind", "text", "location", "Buy\u200b\033[31m\nthe cross");
    g_autoptr(Received) received = ingest_receive(source, NULL, NULL);
    assert_string_equal(received->title, "Buy the cross");
    assert_string_equal(received->format, "txt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_youtube_link_gives_its_video),
        cmocka_unit_test(other_links_are_refused_by_cause),
        cmocka_unit_test(only_videos_and_links_to_pdfs_are_remote),
        cmocka_unit_test(a_title_is_one_clean_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
