/* Captions through yt-dlp, which keeps up with YouTube's changes faster than rbi can. */
#pragma once

#include "base/error.h"

/* Runs `program` without the user's configuration or plugins, under a time limit. `languages`
 * must have passed youtube_check_languages(). Returns WebVTT; the error is one line.
 * Free with g_bytes_unref(). */
GBytes *yt_dlp_fetch(const char *program, const char *url, const char *languages, GError **error);
