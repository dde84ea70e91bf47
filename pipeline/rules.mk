.PHONY: test-fleet bench-fleet

# The suite runs the same test with fewer runs.
test-fleet: all build/tools/.installed
	@packaging/system-packages $(TEST_PACKAGES)
	RBI_TEST_FLEET_RUNS=500 $(TOOLS)/python -m pytest -q tests/e2e/test_fleet.py -k killing

bench-fleet: all
	@packaging/system-packages redis-tools python3-redis
	$(PYTHON) bench/fleet.py build/bin/rbi $(BENCH)
