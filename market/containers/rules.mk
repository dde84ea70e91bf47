# The confined reader of archives, workbooks, JSON and Parquet, with wheels that it alone sees.
UNPACK := $(wildcard market/containers/*.py)

runtime: $(LIB)/unpack/.compiled $(LIB)/unpack.mounts

$(LIB)/formats/.installed: packaging/locks/formats.txt build/tools/.created
	@echo "GET  the readers of workbooks and Parquet"
	@rm -rf $(@D)
	@$(PIP) install --only-binary :all: --no-compile --target $(@D) $(LOCKED) $<
	@$(call compile_python,$(@D))
	@touch $@

$(LIB)/unpack/.compiled: $(UNPACK) | check-packages
	@rm -rf $(@D) && mkdir -p $(@D)
	@cp $(UNPACK) $(@D)
	@$(call compile_python,$(@D))
	@touch $@

$(LIB)/unpack.mounts: $(LIB)/python.mounts $(LIB)/formats/.installed
	@head -n 2 $< > $@
	@packaging/list-libraries $$(sed '2s,$$,/lib-dynload,' $@) $(LIB)/formats >> $@
	@chmod a+r $@

.PHONY: lint-unpack
lint-python: lint-unpack
lint-unpack: build/tools/.installed
	$(TOOLS)/mypy --config-file .mypy.ini $(UNPACK)
