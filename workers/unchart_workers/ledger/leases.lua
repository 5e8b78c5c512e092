-- What workers do: hold a lease, claim jobs under it, and commit or lose them.

-- Takes back what a process claimed. With no `problem`, the jobs are not to blame.
-- Otherwise each gets a strike and runs alone from then on; a `certain` problem fails a lone job at once.
local function release(worker, pid, problem, certain)
  local text = call('HGET', key('claims', worker), pid)
  if not text then return end
  call('HDEL', key('claims', worker), pid)
  call('SREM', key('long'), worker .. ':' .. pid)
  local held = cjson.decode(text).jobs
  for _, claimed in ipairs(held) do
    local job = read(claimed.id)
    if is_running(job, claimed.attempt) then
      local strikes = problem and call('HINCRBY', key('entry', job.id), 'strikes', 1) or 0
      if strikes >= MAX_STRIKES or (certain and #held == 1) then
        fail(job, problem)
      else
        set_status(job, 'queued')
        enqueue(job)
      end
    end
  end
end

function ops.release(args)
  if args.token == nil or string.find(call('HGET', key('claims', args.worker), args.pid) or '', args.token, 1, true) then
    release(args.worker, args.pid, args.problem, args.certain)
  end
end

local function take(lane, limit)
  local jobs = {}
  for _, id in ipairs(call('ZRANGE', key('queue', lane), 0, limit - 1)) do
    local job = read(id)
    if #jobs > 0 and (job.strikes or job.kind ~= jobs[1].kind) then break end
    call('ZREM', key('queue', lane), id)
    set_status(job, 'running')
    write(job, {attempts = (job.attempts or 0) + 1, started = now})
    jobs[#jobs + 1] = with_spec(job)
    if job.strikes then break end
  end
  return jobs
end

-- Long jobs leave one process free for short ones, unless there is only one.
function ops.claim(args)
  local process = args.worker .. ':' .. args.pid
  release(args.worker, args.pid)
  call('ZREM', key('lingering'), process)
  if tonumber(call('HGET', key('slots'), args.worker) or 0) == 0 then return {} end
  call('SADD', key('ready'), args.worker)
  local room_for_long = call('SCARD', key('long')) < math.max(1, all_slots() - 1)
  for _, lane in ipairs(LANES) do
    local long = string.sub(lane, -5) == '_long'
    local jobs = (room_for_long or not long) and take(lane, long and 1 or args.limit) or {}
    if #jobs > 0 then
      local claim = {token = args.token, pid = args.pid, long = long, jobs = {}}
      for i, job in ipairs(jobs) do claim.jobs[i] = {id = job.id, attempt = job.attempts} end
      call('HSET', key('claims', args.worker), args.pid, cjson.encode(claim))
      if long then call('SADD', key('long'), process) end
      return jobs
    end
  end
  if args.linger then call('ZADD', key('lingering'), now + args.linger, process) end
  return {}
end

-- True if this attempt's record is the job's result. Safe to repeat.
function ops.commit(args)
  local job = read(args.id)
  if not is_running(job, args.attempt) then return job ~= nil and tonumber(job.record) == args.attempt end
  write(job, {record = args.attempt})
  call('HDEL', key('entry', job.id), 'spec')
  for name, amount in pairs(args.metrics) do call('HINCRBYFLOAT', key('metrics'), name, amount) end
  finish(job, args.status, args.code)
  return true
end

function ops.claims(args)
  local claims = call('HVALS', key('claims', args.worker))
  for i, text in ipairs(claims) do
    claims[i] = cjson.decode(text)
    for _, claimed in ipairs(claims[i].jobs) do
      claims[i].wanted = claims[i].wanted or is_running(read(claimed.id), claimed.attempt)
    end
  end
  return claims
end

function ops.leave(args)
  for _, pid in ipairs(call('HKEYS', key('claims', args.worker))) do release(args.worker, pid, args.problem) end
  call('ZREM', key('workers'), args.worker)
  call('HDEL', key('slots'), args.worker)
  call('SREM', key('ready'), args.worker)
end

-- Renews this worker's lease, takes back the jobs of dead workers, and returns how many wakes to send.
function ops.heartbeat(args)
  call('ZADD', key('workers'), now + args.lease, args.worker)
  call('HSET', key('slots'), args.worker, args.slots)
  if args.sweep then
    for _, dead in ipairs(call('ZRANGEBYSCORE', key('workers'), 0, now)) do
      ops.leave({worker = dead, problem = args.problem})
    end
  end
  local idle = args.slots - call('HLEN', key('claims', args.worker))
  local unproven = 1 - call('SISMEMBER', key('ready'), args.worker)
  return wakes(math.min(idle, math.max(unproven, depth(LANES))))
end
