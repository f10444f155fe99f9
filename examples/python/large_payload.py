#!/usr/bin/env python3
"""Enqueues a JSON file of up to 32 MiB as one job's payload, with a plain Kafka producer.
Needs the package confluent-kafka.

    python3 examples/python/large_payload.py import report.json
"""

import argparse
import hashlib
import json
import pathlib
import random
import sys
import uuid

from confluent_kafka import KafkaException, Producer

CHUNK_BYTES = 900_000
PAYLOAD_BYTES = 32 * 1024 * 1024


def store(producer: Producer, topic: str, records: list, **place) -> list:
    """Writes (key, value) pairs. Returns their messages, in order, once Kafka has them all."""
    reports = {}
    for key, value in records:
        producer.produce(topic, value, key, **place,
                         on_delivery=lambda *report, key=key: reports.update({key: report}))
    producer.flush()
    for error, _ in reports.values():
        if error is not None:
            raise KafkaException(error)
    return [reports[key][1] for key, _ in records]


def upload(producer: Producer, topic: str, payload: bytes) -> dict:
    """Writes the payload's chunks to one partition, and returns its payload_ref."""
    partitions = producer.list_topics(topic, timeout=30).topics[topic].partitions
    if not partitions:
        raise ValueError(f"cannot use the topic {topic}; see sheaf topics plan")
    name, partition = str(uuid.uuid4()), random.choice(list(partitions))
    chunks = [(f"{name}/{number}", payload[start:start + CHUNK_BYTES])
              for number, start in enumerate(range(0, len(payload), CHUNK_BYTES))]
    stored = store(producer, topic, chunks, partition=partition)
    return {
        "id": name,
        "partition": partition,
        "offsets": [message.offset() for message in stored],
        "bytes": len(payload),
        "sha256": hashlib.sha256(payload).hexdigest(),
        "written_at": stored[0].timestamp()[1],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Enqueues a JSON file as one job's payload.")
    parser.add_argument("type")
    parser.add_argument("file", type=pathlib.Path)
    parser.add_argument("--bootstrap-server", default="localhost:9092")
    parser.add_argument("--namespace", default="sheaf")
    args = parser.parse_args()

    # The service never reads the chunks, so a payload that is not JSON would fail only in a worker.
    payload = args.file.read_text(encoding="utf-8-sig").encode()
    json.loads(payload)
    if len(payload) > PAYLOAD_BYTES:
        raise ValueError(f"the payload has {len(payload)} bytes; the limit is 32 MiB")

    producer = Producer({
        "bootstrap.servers": args.bootstrap_server,
        "enable.idempotence": True,
        "delivery.timeout.ms": 30_000,
    })
    enqueue = {"type": args.type, "payload_ref": upload(producer, f"{args.namespace}.chunks", payload)}
    store(producer, f"{args.namespace}.enqueue", [(None, json.dumps(enqueue))])


if __name__ == "__main__":
    try:
        main()
    except (KafkaException, OSError, ValueError) as error:
        sys.exit(str(error))
