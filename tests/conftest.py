pytest_plugins = ["run_lines"]
