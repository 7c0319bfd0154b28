# The Python module.
python_tests = tests/python/module.sh tests/python/processes.sh tests/python/mpi.sh
TESTS += $(python_tests)
EXTRA_DIST += $(python_tests) tests/lib/python.sh tests/python/lib.sh tests/python/scenarios.py \
	tests/python/ensemble.py
