-- Collections. Each is a manifest, which is replaced whole, and only by one who has seen the last.
-- A blob is either named by a manifest, or loose until a time after which the janitor deletes it.
--
--   collections:OWNER      zset  an owner's collections, by name
--   collection:OWNER:NAME  hash  the manifest as JSON, and the name of its card
--   spares:OWNER:NAME      zset  the loose blobs that were this collection's
--   unsaved_collections    hash  manifests that have no card in the store yet
--   segments               set   every listed segment
--   loose_segments         zset  the other blobs, by when they may go

local function manifest_of(owner, name)
  return call('HGET', key('collection', owner, name), 'manifest') or nil
end

function ops.collection(args)
  return manifest_of(args.owner, args.name)
end

function ops.collections(args)
  local start = args.after and '(' .. args.after or '-'
  local found = call('ZRANGEBYLEX', key('collections', args.owner), start, '+', 'LIMIT', 0, args.limit)
  for i, name in ipairs(found) do found[i] = manifest_of(args.owner, name) end
  return found
end

-- Also comes before a segment is written, so that a crash leaves nothing for good.
function ops.loosen(args)
  for _, id in ipairs(args.ids) do call('ZADD', key('loose_segments'), now + args.lease, id) end
end

function ops.load_collection(args)
  call('HSET', key('collection', args.owner, args.name), 'manifest', args.manifest, 'card', args.card)
  call('ZADD', key('collections', args.owner), 0, args.name)
  for _, segment in ipairs(cjson.decode(args.manifest).segments) do
    call('SADD', key('segments'), segment.id)
    call('ZREM', key('loose_segments'), segment.id)
  end
end

-- `spare` gives each blob that the collection no longer needs the time that it stays. With `purge`, none stays.
local function give_up(args)
  local spares = key('spares', args.owner, args.name)
  call('ZREMRANGEBYSCORE', spares, 0, now)
  for id, stay in pairs(args.spare) do
    call('SREM', key('segments'), id)
    call('ZADD', key('loose_segments'), now + stay, id)
    call('ZADD', spares, now + stay, id)
  end
  if not args.purge then return end
  for _, id in ipairs(call('ZRANGE', spares, 0, -1)) do call('ZADD', key('loose_segments'), 'XX', 0, id) end
  call('DEL', spares)
end

local function is_current(args)
  return (call('HGET', key('collection', args.owner, args.name), 'card') or nil) == args.replaces
end

-- A job adds once however often it runs, and not at all once it has been canceled.
function ops.put_collection(args)
  local job = args.job and read(args.job)
  if job and job.collected then return {verdict = 'repeated', version = job.collected} end
  if args.job and not (job and is_live(job)) then return {verdict = 'late'} end
  if not is_current(args) then return {verdict = 'stale'} end
  for _, id in ipairs(args.new) do
    if tonumber(call('ZSCORE', key('loose_segments'), id) or 0) <= now then return {verdict = 'late'} end
  end
  ops.load_collection(args)
  call('HSET', key('unsaved_collections'), args.owner .. ':' .. args.name, args.manifest)
  give_up(args)
  if job then write(job, {collected = args.version}) end
  return {verdict = 'put', version = args.version}
end

function ops.drop_collection(args)
  if not is_current(args) then return false end
  give_up(args)
  call('DEL', key('collection', args.owner, args.name))
  call('HDEL', key('unsaved_collections'), args.owner .. ':' .. args.name)
  call('ZREM', key('collections', args.owner), args.name)
  return true
end

function ops.unsaved_collections()
  return call('HVALS', key('unsaved_collections'))
end

-- A card that was written too late, after its collection went on or was dropped, may not stay for good.
function ops.collection_saved(args)
  local current = call('HGET', key('collection', args.owner, args.name), 'card')
  if current == args.card then
    call('HDEL', key('unsaved_collections'), args.owner .. ':' .. args.name)
  else
    call('ZADD', key('loose_segments'), 'NX', 0, args.card)
  end
end

function ops.loose_segments(args)
  return call('ZRANGEBYSCORE', key('loose_segments'), 0, now, 'LIMIT', 0, args.limit)
end

function ops.forget_segments(args)
  for _, id in ipairs(args.ids) do call('ZREM', key('loose_segments'), id) end
end

function ops.unlisted_segments(args)
  local ids = {}
  for _, id in ipairs(args.ids) do
    if call('SISMEMBER', key('segments'), id) == 0 then ids[#ids + 1] = id end
  end
  return ids
end
