#include "base/request_limits.h"

bool settings_is_name(const char *text)
{
    return g_utf8_validate(text, -1, NULL) &&
           g_regex_match_simple("^\\w{1," G_STRINGIFY(LONGEST_IDENTIFIER) "}\\z", text, 0, 0);
}
