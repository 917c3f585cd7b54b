"""Builds this package under colcon; pip builds the whole workspace from pyproject.toml."""

import os

from setuptools import find_packages, setup

NAME = "tanav_bringup"

# share/ holds links to the workspace's config/, launch/ and interface sources.
SHARED = [
    (folder.replace("share", f"share/{NAME}", 1), [f"{folder}/{file}" for file in files])
    for folder, _, files in os.walk("share", followlinks=True)
    if files and "__pycache__" not in folder
]

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    extras_require={"test": ["pytest"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *SHARED,
    ],
    package_data={NAME: ["environment/*.txt", "environment/tf2_msgs/**/*", "models/**/*"]},
    entry_points={
        "console_scripts": [
            f"tanav = {NAME}.__main__:main",
            f"tanav_composed = {NAME}.stack.composed:main",
        ]
    },
)
