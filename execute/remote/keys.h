/* What rbi keeps in Redis. All but the stream and the slots expires, and none is a record: a caller
 * sends again whatever it finds missing. A ticket is a UUID that names one request. */
#pragma once

/* Operators watch these names, so they outlast a change of protocol. */
#define KEY(name) "rbi:1:" name

/* A stream of tickets, which the workers read as one group. An answered entry is deleted. */
#define KEY_JOBS KEY("jobs")
#define GROUP "workers"

/* By ticket. It lives only while its caller keeps renewing it, and work stops when it goes. */
#define KEY_REQUEST KEY("errand:%s")

/* By ticket: a list, from which the caller takes the first answer. */
#define KEY_ANSWER KEY("answer:%s")
#define ANSWER_SECONDS 300

/* By SHA-256, encoded as a snapshot is. */
#define KEY_BARS KEY("bars:%s")
#define BARS_SECONDS 3600

/* A member for each backtest that the workers can run at once, scored by when it expires. */
#define KEY_SLOTS KEY("slots")
