# Installs the missing Debian packages and drives CMake. `cmake --preset release && cmake --build build`
# installs nothing. PRESET is release or ci; the latter treats warnings as errors.
PRESET ?= release
CMAKE_FLAGS ?=
PREFIX ?= /usr/local

.PHONY: all demo test lint bench install deb clean

all:
	@scripts/install-packages build $(PACKAGES)
	@scripts/check-versions cmake $(TOOLS)
	@cmake --preset $(PRESET) --log-level=WARNING $(OPTIONS) $(CMAKE_FLAGS) >/dev/null
	@cmake --build build --parallel $$(nproc)

demo: all
	build/clipcheck check corpus/demo.ini --out build/demo

test: PACKAGES = test
test: TOOLS = node
test: OPTIONS = -DCLIPCHECK_TESTS=ON
test: all
	@[ tests/schema/node_modules -nt tests/schema/package-lock.json ] || \
		npm ci --prefix tests/schema --silent --no-audit --no-fund
	ctest --preset ci --parallel $$(nproc)

lint: PACKAGES = test lint bench
lint: OPTIONS = -DCLIPCHECK_TESTS=ON -DCLIPCHECK_BENCHMARKS=ON
lint: all
	scripts/lint

bench: PACKAGES = bench
bench: OPTIONS = -DCLIPCHECK_BENCHMARKS=ON
bench: all
	benches/peers/run-all build

install: all
	cmake --install build --prefix $(PREFIX)

deb: PACKAGES = deb
deb: all
	cpack --config build/CPackConfig.cmake

clean:
	rm -rf build build-asan
