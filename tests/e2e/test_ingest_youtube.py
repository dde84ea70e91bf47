"""Captions from a stand-in for YouTube, and from a stand-in for yt-dlp."""

import json
import sys
import time
from pathlib import Path

import pytest
from loopback import Loopback
from pdfs import warning_kinds
from service import Service
from youtube_server import CONSENT_PAGE, VIDEO_ID, YouTube

RULE = "Buy when RSI < 30 & it's above the average."
WATCH, PLAYER, CAPTIONS = "/watch", "/youtubei/v1/player", "/api/timedtext"


@pytest.fixture
def youtube(rbi):
    with YouTube(RULE) as server:
        # An empty PATH keeps a real yt-dlp out of it.
        rbi.env |= server.env | {"PATH": str(rbi.folder / "bin")}
        yield server


def read(rbi, *flags, **options):
    return rbi.json("ingest", "--youtube", VIDEO_ID, *flags, **options)


def failure(rbi, *flags, expect, **options):
    return rbi.error("ingest", "--youtube", VIDEO_ID, *flags, expect=expect, **options)


def test_any_link_that_leads_to_a_video_gives_its_captions(rbi, youtube):
    captions = {"text": f"[0:00] {RULE}", "warnings": []}
    assert rbi.json("ingest", "--url", youtube.link, "--language", "en") == captions

    def answer(request):
        target = {"Location": youtube.link.replace("https", "http")}
        request.reply(*(["", 301, target] if request.path == "/short" else [CONSENT_PAGE]))

    with Loopback(answer) as server:  # as a proxy too, which keeps the redirect on this machine
        env = {"all_proxy": server.url, "http_proxy": server.url, "no_proxy": "127.0.0.1"}
        assert rbi.json("ingest", "--url", f"{server.url}/short", env=env) == captions


def test_captions_come_by_the_apps_protocol(rbi, youtube):
    result = rbi.json(
        "ingest", "--youtube", youtube.link, env={"RBI_YOUTUBE_CLIENT_VERSION": "9.9"}
    )
    assert result == {"text": f"[0:00] {RULE}", "warnings": []}
    watch, player, _ = youtube.requests
    assert watch.headers["Accept-Language"] == "en-US"
    assert json.loads(player.body) == {
        "context": {"client": {"clientName": "ANDROID", "clientVersion": "9.9"}},
        "videoId": VIDEO_ID,
    }


def test_the_consent_page_is_answered(rbi, youtube):
    youtube.needs_consent = True
    assert RULE in read(rbi)["text"]


def test_proxy_variables_are_honoured(rbi, youtube):
    with Loopback(lambda request: request.reply("", 500)) as direct:
        youtube.tracks[0]["baseUrl"] = f"{direct.url}{CAPTIONS}?track=0"
        result = read(rbi, env={"RBI_YOUTUBE_URL": direct.url, "http_proxy": youtube.url})
    assert RULE in result["text"] and not direct.requests


def test_written_captions_beat_automatic_ones(rbi, youtube):
    youtube.tracks.clear()
    youtube.add_track("en", "automatic", automatic=True)
    youtube.add_track("en-GB", "written")
    assert read(rbi) == {"text": "[0:00] written", "warnings": []}


def test_a_language_can_be_chosen(rbi, youtube):
    youtube.add_track("de", "Kaufen.", automatic=True)
    result = read(rbi, "--language", "fr,de,en")
    assert result["text"] == "[0:00] Kaufen."
    assert warning_kinds(result) == ["automatic_captions"]
    assert "one of: en, de (automatic)" in failure(rbi, "--language", "fr", expect=2)
    assert "not a language code" in failure(rbi, "--language", "en,.*", expect=2)


def test_without_english_the_spoken_language_is_read(rbi, youtube):
    youtube.tracks.clear()
    youtube.add_track("fr", "Acheter.")
    youtube.add_track("de", "kaufen", automatic=True)
    youtube.add_track("de", "Kaufen.")
    result = read(rbi)
    assert result["text"] == "[0:00] Kaufen."
    assert warning_kinds(result) == ["language"]


@pytest.mark.parametrize("lists_audios", [True, False])
def test_a_dubbed_video_is_read_in_the_language_that_was_spoken(rbi, youtube, lists_audios):
    youtube.tracks.clear()
    youtube.audios, youtube.lists_audios = ["en-US.10", "ar.10", "de-DE.4"], lists_audios
    for language in ("ar", "de"):
        youtube.add_track(language, f"heard in {language}", automatic=True)
    assert read(rbi)["text"] == "[0:00] heard in de"
    youtube.add_track("en", "heard in the dub", automatic=True)
    assert read(rbi)["text"] == "[0:00] heard in de"
    assert "of a dub" in read(rbi, "--language", "en")["warnings"][0]["message"]
    youtube.add_track("en", "written")
    assert read(rbi) == {"text": "[0:00] written", "warnings": []}


def refusal(status, reason, **more):
    return PLAYER, ({"playabilityStatus": {"status": status, "reason": reason} | more},)


LATER = "This content isn't available, try again later."
LATER_BELOW = {"playerErrorMessageRenderer": {"subreason": {"runs": [{"text": LATER}]}}}


FAILURES = {
    "blocked this address, as it does most cloud servers: HTTP 429": (5, WATCH, ("", 429)),
    "CAPTCHA": (5, WATCH, ('<div class="g-recaptcha">',)),
    "consent to cookies": (5, WATCH, (CONSENT_PAGE,)),
    "the site may have changed": (5, WATCH, ("<html></html>",)),
    "an error: HTTP 503": (5, PLAYER, ("", 503)),
    "RBI_YOUTUBE_CLIENT_VERSION": (5, PLAYER, ("", 400)),
    "for a bot": (5, *refusal("LOGIN_REQUIRED", "Sign in to confirm you\u2019re not a bot")),
    "rate of requests from here: This": (5, *refusal("UNPLAYABLE", LATER)),
    "rate of requests from here: Video": (
        5,
        *refusal("ERROR", "Video unavailable", errorScreen=LATER_BELOW),
    ),
    "age-restricted": (2, *refusal("LOGIN_REQUIRED", "This may be inappropriate for some users.")),
    "private, or needs": (2, *refusal("LOGIN_REQUIRED", "Please sign in")),
    "the video is unavailable": (2, *refusal("ERROR", "Gone")),
    "refuses to play the video: Not in your country": (
        2,
        *refusal("UNPLAYABLE", "Not in \x1b[2Jyour country"),
    ),
    "no captions; they are turned off": (2, *refusal("OK", "")),
    "empty captions": (5, CAPTIONS, ("",)),
    "captions are not in the known form": (5, CAPTIONS, ("<html></html>",)),
    "larger than the limit of 8.0": (5, CAPTIONS, (bytes((8 << 20) + 1),)),
}


@pytest.mark.parametrize("cause", FAILURES)
def test_each_failure_gets_its_own_message(rbi, youtube, cause):
    code, path, youtube.overrides[path] = FAILURES[cause]
    message = failure(rbi, expect=code)
    assert [other for other in FAILURES if other in message] == [cause]
    assert ".vtt or .srt" in message.splitlines()[1]


def test_captions_that_need_a_token_are_named(rbi, youtube):
    youtube.tracks[0]["baseUrl"] += "&exp=xpe"
    assert "proof-of-origin token" in failure(rbi, expect=5)


def test_a_player_that_is_not_json_is_named(rbi, youtube):
    youtube.overrides[PLAYER] = ("[1",)
    assert "the site may have changed" in failure(rbi, expect=5)


def test_a_broken_connection_is_named(rbi, youtube):
    youtube.answer = lambda request: None
    assert "no answer from YouTube" in failure(rbi, expect=5)


def test_a_caption_url_cannot_lead_elsewhere(rbi, youtube):
    with Loopback(lambda request: request.reply(youtube.captions[0])) as other:
        youtube.overrides[CAPTIONS] = ("", 302, {"Location": other.url})
        assert "HTTP 302" in failure(rbi, expect=5)
        for url in (other.url, rbi.write("private.xml", youtube.captions[0]).as_uri()):
            youtube.tracks[0]["baseUrl"] = url
            assert "not on YouTube" in failure(rbi, expect=5)
    assert not other.requests


def test_captions_cannot_read_a_file_through_an_entity(rbi, youtube):
    canary = rbi.write("canary", "private words").as_uri()
    youtube.captions[0] = (
        f'<!DOCTYPE transcript [<!ENTITY file SYSTEM "{canary}">]>'
        '<transcript><text start="0" dur="2">Buy &file;</text></transcript>'
    )
    assert "not in the known form" in failure(rbi, expect=5)


def install_yt_dlp(rbi, youtube, script):
    """Blocks the direct way, and puts `script` on PATH. It leaves its call in `call.json`."""
    youtube.overrides[WATCH] = ("", 429)
    record = rbi.folder / "call.json"
    rbi.write(
        "bin/yt-dlp",
        f"#!{sys.executable} -S\nimport json, os, sys, time\n"
        "call = {'words': sys.argv[1:], 'env': dict(os.environ), 'folder': os.getcwd()}\n"
        f"with open('{record}', 'w') as file: json.dump(call, file)\n{script}\n",
    ).chmod(0o755)
    return record


def test_yt_dlp_is_the_fallback_and_gets_no_key_or_config(rbi, youtube):
    captions = "WEBVTT\n\n01:05.000 --> 01:09.000\nKaufen."
    record = install_yt_dlp(rbi, youtube, f"open('captions.de.vtt', 'w').write({captions!r})")
    result = read(rbi, "--language", "de", env={"DEEPSEEK_API_KEY": "sk-0123456789"})
    assert result["text"] == "[1:05] Kaufen."
    assert warning_kinds(result) == ["yt_dlp"]
    call = json.loads(record.read_text())
    assert "--ignore-config" in call["words"] and call["env"]["YTDLP_NO_PLUGINS"]
    assert call["words"][-2:] == ["--", f"{youtube.url}/watch?v={VIDEO_ID}"]
    assert "sk-0123456789" not in record.read_text()
    assert not Path(call["folder"]).exists()


def test_when_yt_dlp_fails_both_causes_are_given(rbi, youtube):
    install_yt_dlp(rbi, youtube, "sys.exit('ERROR: no luck')")
    message = failure(rbi, expect=5)
    assert "blocked this address" in message and "yt-dlp failed too: ERROR: no luck" in message


def test_a_servers_client_does_not_get_yt_dlps_words(rbi, youtube, model):
    install_yt_dlp(rbi, youtube, "sys.exit('ERROR: the proxy at gate.example refused')")
    with Service(rbi) as service:
        client = service.client()
        run = client.wait(client.submit(youtube=f"youtu.be/{VIDEO_ID}"))
        seen = json.dumps([run, client.runs(), list(client.events(run["run"]))])
    assert run["error"]["message"].endswith("yt-dlp failed too")
    assert "gate.example" not in seen
    assert "gate.example" in rbi("show", run["run"]).stdout


def test_yt_dlp_is_not_asked_for_a_video_that_is_gone(rbi, youtube):
    record = install_yt_dlp(rbi, youtube, "")
    youtube.overrides.clear()
    assert "unavailable" in rbi.error("ingest", "--youtube", "00000000000", expect=2)
    assert not record.exists()


def test_yt_dlp_and_its_children_end_at_the_time_limit(rbi, youtube):
    late = rbi.folder / "late"
    install_yt_dlp(rbi, youtube, f"os.fork(); time.sleep(1); open('{late}', 'w')")
    assert "within 0.3 s" in failure(rbi, expect=5, env={"RBI_YT_DLP_TIMEOUT": "0.3"})
    time.sleep(1.2)
    assert not late.exists()
