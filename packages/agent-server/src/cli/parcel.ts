import { deserialize, serialize } from 'node:v8'

/** A value that holds bytes, as a string, for an operation's JSON. */
export type Parcel<Value> = string & { readonly holds?: Value }

export const pack = <Value>(value: Value): Parcel<Value> => serialize(value).toString('base64')

export const unpack = <Value>(parcel: Parcel<Value>): Value => deserialize(Buffer.from(parcel, 'base64'))
