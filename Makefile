# Every target installs what it needs; see tools/environment.sh.
RUN := tools/run.sh
CXX_FILES = $(shell find examples python src tests tools -name '*.cc' -o -name '*.h')

.PHONY: build unit sanitize threads fuzz test test-full lint format demo bench conformance package install clean

build: configure-release
	@$(RUN) cmake --build build/release

# After a change of environment, CMake would drop its cache and the preset's settings with it.
configure-%:
	@$(RUN) sh -c 'grep -qs "COMPILER_LAUNCHER.*$$CONDA_PREFIX/" build/$*/CMakeCache.txt || rm -rf build/$*'
	@$(RUN) cmake --preset $* --log-level=WARNING >/dev/null

unit: configure-release
	@$(RUN) cmake --build build/release --target unit_tests
	build/bin/unit_tests --gtest_brief=1

# Under the sanitizers, the fault sweeps take most of the time.
SANITIZED := -*FaultSweep*
test-full: SANITIZED := *

sanitize: configure-sanitize
	@$(RUN) cmake --build build/sanitize --target unit_tests
	LSAN_OPTIONS=suppressions=tests/unit/library_leaks.txt \
		build/sanitize/unit_tests --gtest_brief=1 --gtest_filter='$(SANITIZED)'

# ThreadSanitizer cannot see Arrow's own allocator hand memory from one thread to another.
threads: configure-threads
	@$(RUN) cmake --build build/threads --target unit_tests
	ARROW_DEFAULT_MEMORY_POOL=system \
		build/threads/unit_tests --gtest_brief=1 --gtest_filter='Threads.*:WorkerPool.*:ShapeCache.*:OtherWriters.*'

fuzz: build configure-fuzz
	@$(RUN) cmake --build build/fuzz --target fuzz
	$(RUN) python -m tests.fuzz

test: build unit sanitize
	$(RUN) pytest -m 'not slow'

test-full: build unit sanitize threads
	$(RUN) pytest

lint: configure-release
	@$(RUN) clang-format --dry-run --Werror $(CXX_FILES)
	$(RUN) ruff format --check
	$(RUN) ruff check
	$(RUN) mypy
	$(RUN) actionlint .github/workflows/*.yml
	$(RUN) python tools/layers.py
	$(RUN) python tools/tidy.py

format:
	@$(RUN) clang-format -i $(CXX_FILES)
	$(RUN) ruff format

demo: build
	@$(RUN) python examples/demo.py

bench: build
	$(RUN) python -m bench

conformance: build
	$(RUN) python -m conformance
	$(RUN) python -m conformance.page

package: build
	$(RUN) python -m tools.package

install: build
	$(RUN) cmake --install build/release --prefix '$(or $(PREFIX),$(error name a folder with PREFIX=))'

clean:
	rm -rf build dist
