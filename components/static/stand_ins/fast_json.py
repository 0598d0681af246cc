"""Stands in for orjson, on msgspec."""

import msgspec

OPT_SERIALIZE_NUMPY = 0
JSONDecodeError = msgspec.DecodeError
loads = msgspec.json.decode
_encoder = msgspec.json.Encoder(enc_hook=lambda from_numpy: from_numpy.tolist())


def dumps(value: object, option: int = 0) -> bytes:
    return _encoder.encode(value)
