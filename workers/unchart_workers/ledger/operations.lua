-- Webhook deliveries and the figures for monitoring. This file ends the script.

-- Each owner has `share` deliveries at once, less those it is `busy` with, so one's slow receivers delay no other.
-- A delivery is leased, so another gateway repeats it if this one dies.
function ops.due_hooks(args)
  local entries = {}
  for _, owner in ipairs(call('SMEMBERS', key('hooked'))) do
    local hooks, room = key('hooks', owner), math.max(0, args.share - (args.busy[owner] or 0))
    for _, id in ipairs(call('ZRANGEBYSCORE', hooks, 0, now, 'LIMIT', 0, room)) do
      call('ZADD', hooks, now + args.lease, id)
      call('HINCRBY', key('entry', id), 'deliveries', 1)
      entries[#entries + 1] = read(id)
    end
    if call('EXISTS', hooks) == 0 then call('SREM', key('hooked'), owner) end
  end
  return entries
end

function ops.settle_hook(args)
  local entry = read(args.id)
  if not entry or entry.notified then return end
  if args.retry_in then
    write(entry, {retry_at = now + args.retry_in})
    call('ZADD', key('hooks', entry.owner), 'XX', entry.retry_at, entry.id)
  else
    write(entry, {notified = 1})
    call('ZREM', key('hooks', entry.owner), entry.id)
  end
  revise(entry)
end

-- The first candidate wins. It counts as saved once a caller passes it as `saved`.
function ops.secret(args)
  call('HSETNX', key('secrets'), args.owner, args.candidate)
  if args.saved then call('SADD', key('saved_secrets'), args.owner) end
  return {call('HGET', key('secrets'), args.owner), call('SISMEMBER', key('saved_secrets'), args.owner)}
end

-- A write, to show that Redis takes them.
function ops.probe()
  call('SET', key('probe'), 1, 'PX', 1)
end

function ops.stats()
  local stats = {slots = 0, running = 0, webhooks = 0, lanes = {}, counters = {}}
  for _, owner in ipairs(call('SMEMBERS', key('hooked'))) do
    stats.webhooks = stats.webhooks + call('ZCARD', key('hooks', owner))
  end
  stats.workers = call('ZRANGEBYSCORE', key('workers'), now, '+inf')
  for _, worker in ipairs(stats.workers) do
    stats.slots = stats.slots + call('SISMEMBER', key('ready'), worker) * call('HGET', key('slots'), worker)
    stats.running = stats.running + call('HLEN', key('claims', worker))
  end
  for _, lane in ipairs(LANES) do
    local since = now
    for _, owner in ipairs(call('ZRANGE', key('waiting'), 0, -1)) do
      since = math.min(since, call('ZRANGE', key('queue', lane, owner), 0, 0, 'WITHSCORES')[2] or now)
    end
    stats.lanes[lane] = {depth = depth({lane}), age = (now - since) / 1000}
  end
  local flat = call('HGETALL', key('metrics'))
  for i = 1, #flat, 2 do stats.counters[flat[i]] = tonumber(flat[i + 1]) end
  return stats
end

-- Nothing runs for a caller whose store is not this Redis's. Nor on a replica, whose answers may be out of date.
if call('GET', key('store')) ~= ARGV[3] then return redis.error_reply('UNPAIRED') end
local answer = ops[ARGV[1]](cjson.decode(ARGV[2]))
local wrote = redis.pcall('DEL', key('nothing'))
if type(wrote) == 'table' and string.find(wrote.err, 'READONLY') then return wrote end
return cjson.encode(answer == nil and cjson.null or answer)
