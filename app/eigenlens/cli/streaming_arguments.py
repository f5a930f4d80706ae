"""The arguments for tables that are larger than memory."""

import argparse

from eigenlens_engine.settings.compute import ComputeSettings, parse_address, parse_size


def add_streaming_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("large data").add_argument
    add("--memory-limit", metavar="SIZE", help="such as 400MB; a larger table is streamed (default: half the memory)")
    add("--scheduler", metavar="ADDRESS", help="a Dask cluster that you trust, whose workers read the files")


def compute_from(arguments: argparse.Namespace) -> ComputeSettings:
    limit, address = arguments.memory_limit, arguments.scheduler
    return ComputeSettings(
        None if limit is None else parse_size(limit), "" if address is None else parse_address(address)
    )
