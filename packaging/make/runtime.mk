# All that is downloaded, each file pinned by hash, and all that the sandbox mounts: build/lib/rbi/.
LIB := build/lib/rbi
PIP := build/tools/bin/python -m pip --quiet --disable-pip-version-check
LOCKED := --require-hashes --no-deps --requirement
HARNESS := $(wildcard execute/runtime/*.py)

.PHONY: runtime
runtime: $(LIB)/python.mounts $(LIB)/harness/.compiled $(LIB)/seal.so build/sanitized/lib

build/tools/.created: packaging/locks/fetcher.txt | check-packages
	@case "$$(realpath $(PYTHON))" in /usr/*) ;; *) \
		echo "$(PYTHON) is not under /usr, and the sandbox mounts no home directory." >&2; \
		echo "Set PYTHON to the system's Python." >&2; exit 1;; esac
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rbi needs Python 3.11 or newer.")'
	@$(PYTHON) -m venv --clear build/tools
	@$(PIP) install --only-binary :all: $(LOCKED) $<
	@touch $@

build/grammar/.fetched: packaging/locks/grammar.txt build/tools/.created
	@echo "GET  the Python grammar"
	@rm -rf $(@D) && mkdir -p $(@D)/tree_sitter
	@$(PIP) download --no-binary :all: --no-build-isolation --dest $(@D) $(LOCKED) $<
	@tar -xf $(@D)/tree_sitter_python-*.tar.gz -C $(@D) --no-same-owner --strip-components 2 \
		--wildcards '*/src/*.c'
	@tar -xf $(@D)/tree-sitter-[0-9]*.tar.gz -C $(@D)/tree_sitter --no-same-owner --strip-components 5 \
		--wildcards $(patsubst %,'*/lib/src/%.h',alloc array parser ts_assert)
	@touch $@

# ta has no wheel, so the pinned setuptools builds one. statsmodels imports the code of its data sets.
# The sandbox's user is not the builder, so everything that it mounts is made world-readable.
$(LIB)/versions: packaging/locks/runtime.txt build/tools/.created
	@echo "GET  the Python runtime (backtesting.py, and the packages that strategies import)"
	@rm -rf $(LIB)/python
	@$(PIP) install --quiet --only-binary :all: --no-binary ta --use-pep517 --no-build-isolation \
		--no-compile --target $(LIB)/python $(LOCKED) $<
	@rm -rf $(LIB)/python/bin $(LIB)/python/sklearn/datasets
	@find $(LIB)/python/statsmodels/datasets -type f ! -name '*.py' -delete
	@find $(LIB)/python -type d -name tests -prune -exec rm -rf {} +
	@$(call compile_python,$(LIB)/python)
	@{ $(PYTHON) --version | tr P p; sed -n 's/^\([^ =]*\)==\([^ ]*\).*/\1 \2/p' $<; } > $@

# The first line is the interpreter.
$(LIB)/python.mounts: $(LIB)/versions packaging/list-libraries
	@python=$$(realpath $(PYTHON)); \
	stdlib=$$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("stdlib"))'); \
	printf '%s\n' $$python $$stdlib > $@; \
	packaging/list-libraries $$python $$stdlib/lib-dynload $(LIB)/python >> $@

$(LIB)/harness/.compiled: $(HARNESS) | check-packages
	@rm -rf $(@D) && mkdir -p $(@D)
	@cp $(HARNESS) $(@D)
	@$(call compile_python,$(@D))
	@touch $@

$(LIB)/seal.so: build/obj/sandbox/seal.o
	@mkdir -p $(@D)
	@$(CC) -shared $(HARDENED) $(LINKING) $(LDFLAGS) $< -o $@
	@chmod a+rX $@

build/sanitized/lib:
	@mkdir -p $(@D) $(LIB)
	@ln -sfn ../lib $@

# Unchecked hashes keep the bytecode valid when a copy changes the sources' times. It names its
# sources as the sandbox sees them.
compile_python = $(PYTHON) -W ignore -m compileall -q -j 0 --invalidation-mode unchecked-hash \
	-s $(LIB) -p /rbi $(1) && chmod -R a+rX $(1)
