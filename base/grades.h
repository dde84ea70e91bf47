/* The grades of a verdict, which results/ gives and the store sorts by. */
#pragma once

#define GRADE_INVALID "invalid"
#define GRADE_NO_EVIDENCE "no_evidence"
#define GRADE_WORTH_WATCHING "worth_watching"
