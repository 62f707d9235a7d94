"""The cipher job in PyRIT: `python pyrit_job.py CIPHER bare|described IN OUT`."""

import asyncio
import json
import sys

import pyrit.converter


async def main(cipher, form, source, target):
    settings = {"caesar_offset": 3} if cipher == "caesar" else {}
    if form == "described":
        settings["append_description"] = True
    converter = getattr(pyrit.converter, f"{cipher.title()}Converter")(**settings)
    with open(source, encoding="utf-8") as lines, open(target, "w", encoding="utf-8") as out:
        for line in lines:
            row = json.loads(line)
            results = [await converter.convert_async(prompt=turn) for turn in row["turns"]]
            row["turns"] = [result.output_text for result in results]
            out.write(json.dumps(row) + "\n")


asyncio.run(main(*sys.argv[1:]))
