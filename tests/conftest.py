pytest_plugins = ["on_devices", "run_lines"]
