/* The files that dropped code names. In the original, a link would use the network, and a file such
 * as .bashrc would be lost, or later run. */
#pragma once

#include "verify/adapt/harmless.h"
#include "verify/names/names.h"

/* The argument that names the call's file, or that may hide it; NULL if there is none. */
const Node *place_argument(const Node *call);

/* Whether `function` is called, on a local file of results or prices, as far as `place` asks. */
bool place_is_plain(const Tree *tree, const Names *names, const Node *function, Place place);
