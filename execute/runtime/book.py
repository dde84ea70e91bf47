"""The account after the last bar's next(), before the library closes what is still open."""

import numpy as np
import watch
from wire import Column, Json


class Book:
    def __init__(self, watcher: watch.Watch, unit: float) -> None:
        self._watcher, self._unit = watcher, unit
        self._taken: tuple[Json, list[Column]] | None = None
        watcher.on_last_bar = self._take

    def _take(self) -> None:
        broker, unit = self._watcher.strategy._broker, self._unit
        held = [
            (
                t.entry_bar,
                t.size * unit,
                t.entry_price / unit,
                (t.sl or 0) / unit,
                (t.tp or 0) / unit,
            )
            for t in broker.trades
        ]
        pending = [(-1, watch.kind_of(order), *watch.terms_of(order)) for order in broker.orders]
        equity = broker._equity[-1]
        counts = {"settled": len(broker.closed_trades), "held": len(held), "pending": len(pending)}
        numbers = ([broker._cash if np.isnan(equity) else equity], held, pending)
        self._taken = counts, [np.array(rows, "float64") for rows in numbers]

    def describe(self) -> tuple[Json, list[Column]]:
        """A ruined account has nothing left, and places no more orders."""
        settled = len(self._watcher.strategy._broker.closed_trades)
        return self._taken or ({"settled": settled, "held": 0, "pending": 0}, [np.zeros(1)])
