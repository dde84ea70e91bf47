/* The files that dropped code or a log names. In the original, a link would use the network, and a
 * file such as .bashrc would be lost, or later run. */
#pragma once

#include "verify/checks/script.h"

/* The file that a call is given. */
typedef enum {
    PLACE_NONE,
    PLACE_FILE,
    PLACE_FILE_OR_LINK,
    PLACE_IMAGE,    /* the name's ending picks the format, unless format= is given */
    PLACE_FOLDER,   /* to import from */
    PLACE_RECEIVER, /* the Path before the dot */
} Place;

/* The argument that names the call's file, or that may hide it; NULL if there is none. */
const Node *place_argument(const Node *call);

/* Whether `function` is called, on a local file of results or prices, as far as `place` asks. */
bool place_is_plain(const Script *script, const Node *function, Place place);

/* Whether `name` can only end as a file of results does. */
bool place_names_file(const Script *script, const Node *name);

/* Whether `name` cannot be a link. */
bool place_is_local(const Script *script, const Node *name);

/* Whether any part of the path ends so. */
bool place_has_ending(const char *path);
