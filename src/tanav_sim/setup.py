"""Builds this package under colcon; pip builds the whole workspace from pyproject.toml."""

from setuptools import find_packages, setup

NAME = "tanav_sim"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    extras_require={"test": ["pytest"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
)
