/* The text of an error or a warning: its cause and, on a second line, the next step.
 *
 * Where it names a setting or an action, it does so with one of the macros below. Each gives the
 * terminal's words, and marks them with what they stand for, so that the API and the pages can use
 * their own. A mark is an escape sequence: it survives formatting and prefixes, and text_clean()
 * removes it, from other people's text too. */
#pragma once

#include "base/json.h"

#define MARK(name) "\033_" name "\a"
#define MENTION(action, words) MARK(action) words MARK("end")
#define ITS_FLAG(flag) "--" MARK("setting") flag
#define ITS_VALUE(value) MARK("value") value

/* Each argument is a string literal, which may be a printf conversion. */
#define SETTING(flag) MENTION("name", ITS_FLAG(flag))
#define SETTING_AS(flag, value) MENTION("name", ITS_FLAG(flag) " " ITS_VALUE(value))
#define PASS(flag) MENTION("set", "pass " ITS_FLAG(flag))
#define PASS_AS(flag, value) MENTION("set", "pass " ITS_FLAG(flag) " " ITS_VALUE(value))
#define RAISE(flag) MENTION("raise", "raise " ITS_FLAG(flag))
#define LOWER(flag) MENTION("lower", "lower " ITS_FLAG(flag))
#define RESUME(run) MENTION("resume", "continue with: rbi resume " ITS_VALUE(run))
#define REVIEW(run) MENTION("review", "review it with: rbi approve " ITS_VALUE(run))
#define UPLOAD(words) MENTION("upload", words)

/* Words that only someone at this machine's terminal gets. */
#define AT_TERMINAL(words) MENTION("terminal", words)

/* Adds "message", in the terminal's words, to `object`, and returns that. A message with mentions
 * also gets "parts", which are its plain stretches and {"text", "action", "setting", "value"} for
 * each mention, and the "action" and the "setting" of its advice. */
json_t *message_put(json_t *object, const char *text);

/* Returns text_clean() of a message that crosses to or from another process, with its marks. Free
 * with g_free(). */
char *message_clean(const char *text);

/* The same for text_excerpt(). A line that is cut short loses its marks. */
char *message_excerpt(const char *text, glong characters);
