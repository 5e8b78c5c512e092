-- Collections. Each is a manifest: a list of its segments, oldest first, with a version and the set of its items' keys.
-- A segment is either listed, or loose until a time after which the janitor deletes its blob. So the janitor deletes
-- only what this Redis has given up, and a lost or mistaken Redis costs no blob.
--
--   collections:OWNER               zset  an owner's collections, by name
--   collection_facts:OWNER:NAME     hash  the version, and when it was created and updated
--   collection_segments:OWNER:NAME  list  the segments, as JSON
--   collection_items:OWNER:NAME     set   the keys of the items, which gives their number
--   segments                        set   every listed segment
--   loose_segments                  zset  the others, by when their blobs may go

local function collection_key(part, args, name)
  return key('collection_' .. part, args.owner .. ':' .. (name or args.name))
end

local function segments_of(args, name)
  local segments = call('LRANGE', collection_key('segments', args, name), 0, -1)
  for i, text in ipairs(segments) do segments[i] = cjson.decode(text) end
  return segments
end

local function manifest(args, name)
  local facts = call('HMGET', collection_key('facts', args, name), 'version', 'created', 'updated')
  if not facts[1] then return nil end
  return {
    name = name or args.name, version = facts[1], created = facts[2], updated = facts[3],
    items = call('SCARD', collection_key('items', args, name)), segments = segments_of(args, name),
  }
end

local function enlist(args, segment)
  call('RPUSH', collection_key('segments', args), cjson.encode(segment))
  call('SADD', key('segments'), segment.id)
  call('ZREM', key('loose_segments'), segment.id)
end

local function give_up(segment)
  call('SREM', key('segments'), segment.id)
  call('ZADD', key('loose_segments'), 0, segment.id)
end

local function is_reserved(segment)
  return tonumber(call('ZSCORE', key('loose_segments'), segment.id) or 0) > now
end

function ops.collection(args)
  return manifest(args)
end

function ops.collections(args)
  local start = args.after and '(' .. args.after or '-'
  local found = call('ZRANGEBYLEX', key('collections', args.owner), start, '+', 'LIMIT', 0, args.limit)
  for i, name in ipairs(found) do found[i] = manifest(args, name) end
  return found
end

-- Comes before the blob is written, so that a crash leaves nothing for good.
function ops.reserve_segment(args)
  call('ZADD', key('loose_segments'), now + args.lease, args.id)
end

local function new_items(args)
  local count = 0
  for _, item in ipairs(args.keys) do count = count + 1 - call('SISMEMBER', collection_key('items', args), item) end
  return count
end

-- A job adds once however often it runs, and not at all once it has been canceled.
function ops.add_segment(args)
  local job, items, facts = read(args.job), collection_key('items', args), collection_key('facts', args)
  local answer, room = {}, args.most - call('SCARD', items)
  if job and job.collected then answer = {verdict = 'added', version = job.collected}
  elseif not (job and is_live(job) and is_reserved(args.segment)) then answer = {verdict = 'late'}
  elseif #args.keys > room and new_items(args) > room then answer = {verdict = 'full'}
  else
    for first = 1, #args.keys, 1000 do call('SADD', items, unpack(args.keys, first, math.min(first + 999, #args.keys))) end
    enlist(args, args.segment)
    call('ZADD', key('collections', args.owner), 0, args.name)
    call('HSETNX', facts, 'created', now)
    call('HSET', facts, 'updated', now)
    answer = {verdict = 'added', version = call('HINCRBY', facts, 'version', 1)}
    write(job, {collected = answer.version})
  end
  call('ZADD', key('loose_segments'), 'XX', 0, args.segment.id)
  return answer
end

-- Puts a merged segment in the place of those it was made from, unless another worker was first.
function ops.swap_segments(args)
  local segments, old, still_listed = segments_of(args), {}, 0
  for _, id in ipairs(args.old) do old[id] = true end
  for _, segment in ipairs(segments) do still_listed = still_listed + (old[segment.id] and 1 or 0) end
  if still_listed == #args.old and is_reserved(args.segment) then
    call('DEL', collection_key('segments', args))
    for _, segment in ipairs(segments) do
      if old[segment.id] then give_up(segment) else enlist(args, segment) end
      if segment.id == args.old[1] then enlist(args, args.segment) end
    end
  end
  call('ZADD', key('loose_segments'), 'XX', 0, args.segment.id)
end

function ops.drop_collection(args)
  local dropped = manifest(args)
  if not dropped then return nil end
  for _, segment in ipairs(dropped.segments) do give_up(segment) end
  call('UNLINK', collection_key('segments', args), collection_key('facts', args), collection_key('items', args))
  call('ZREM', key('collections', args.owner), args.name)
  return dropped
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
