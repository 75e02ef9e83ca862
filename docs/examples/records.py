"""Prints each new record: python3 records.py http://localhost:7878"""

import http.client
import json
import sys
import time
import urllib.request

FEED = sys.argv[1].rstrip("/") + "/api/v1/events?only=record"
PERIODS = {"all": "all-time", "week": "weekly", "day": "daily"}
last_id = sys.argv[2] if len(sys.argv) > 2 else ""


def announce(record):
    score = record["score"]
    result = f"{score / 1000:.3f} s" if record["unit"] == "ms" else f"{score} gates"
    name, period = record["player"]["name"], PERIODS[record["period"]]
    print(f"{name} set the {period} {record['board']} record: {result}", flush=True)


while True:
    request = urllib.request.Request(FEED, headers={"Last-Event-ID": last_id})
    try:
        # The server sends a comment every 15 s, so a longer silence is a dead connection.
        with urllib.request.urlopen(request, timeout=40) as stream:
            event = {}
            for line in stream:
                field, _, value = line.decode().partition(": ")
                event[field] = value.rstrip("\n")
                if line == b"\n":
                    if event.get("event") == "record":
                        announce(json.loads(event["data"]))
                    last_id, event = event.get("id", last_id), {}
    except (OSError, http.client.HTTPException) as error:
        print(f"reconnecting: {error}", file=sys.stderr)
    time.sleep(2)
