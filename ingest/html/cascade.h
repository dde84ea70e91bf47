/* Finds the text that a reader would not see, from the page's own styles. Debian has no C library
 * for the cascade, and a browser would not run in the sandbox. gumbo parses the page, since libxml2
 * builds other trees than browsers do, and so would disagree on what an element hides. */
#pragma once

#include "ingest/html/node.h"

/* Sets `is_unseen`, `is_block` and `keeps_spaces` on each node. */
void cascade_apply(Node *html);
