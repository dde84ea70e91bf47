# docs/develop/testing.md lists what EVAL_FLAGS can hold.
EVAL := $(PYTHON) -B bench/eval/main.py

.PHONY: eval eval-controls
eval: product
	@$(EVAL) $(EVAL_FLAGS)

eval-controls: product
	@$(EVAL) --control all $(EVAL_FLAGS)
