-- What the gateway does for callers: submit, read, list, cancel and delete.

local function members(batch)
  local ids = {}
  for index = 0, batch.size - 1 do ids[index + 1] = batch.id .. string.format('%04x', index) end
  return ids
end

local function owned(args)
  local entry = read(args.id)
  if entry and (args.owner == nil or entry.owner == args.owner) then return entry end
end

-- Whether a submission would be new, a replay or refused. Single jobs and batches fill separate queues.
function ops.admit(args)
  local earlier = args.once and call('GET', key('once', args.once))
  if earlier then
    local id, fingerprint = string.match(earlier, '(%S+) (%S+)')
    if call('EXISTS', key('entry', id)) == 1 then
      return {verdict = fingerprint == args.fingerprint and 'known' or 'conflict', id = id}
    end
  end
  local queued = depth({args.lanes, args.lanes .. '_long'})
  return {verdict = queued + args.count > args.max_queued and 'full' or 'new', id = args.id}
end

local function create_job(id, args, file, fields)
  local job = {id = id}
  fields.owner, fields.kind, fields.status, fields.filename = args.owner, args.kind, 'queued', file.filename
  fields.lane = args.lanes .. (file.long and '_long' or '')
  write(job, fields)
  call('ZADD', key('list', args.owner), 0, id)
  if file.error then fail(job, file.error) else enqueue(job) end
end

function ops.submit(args)
  if read(args.id) then return {verdict = 'known', id = args.id} end
  local answer = ops.admit(args)
  if answer.verdict ~= 'new' then return answer end

  local shared = {spec = args.spec, keep = args.keep, webhook = args.webhook, once = args.once}
  if args.lanes == 'single' then
    create_job(args.id, args, args.files[1], shared)
  else
    local batch = {id = args.id}
    shared.owner, shared.kind, shared.size, shared.queued = args.owner, 'batch', args.count, args.count
    write(batch, shared)
    for i, id in ipairs(members(batch)) do create_job(id, args, args.files[i], {batch = args.id}) end
  end
  if args.once then call('SET', key('once', args.once), args.id .. ' ' .. args.fingerprint) end
  answer.wakes = wakes(nudge(math.min(args.count, all_slots())))
  return answer
end

function ops.get(args)
  local entry = owned(args)
  return entry and with_spec(entry)
end

function ops.list(args)
  local start = args.before and '(' .. args.before or '+'
  local jobs = call('ZREVRANGEBYLEX', key('list', args.owner), start, '-', 'LIMIT', 0, args.limit)
  for i, id in ipairs(jobs) do
    jobs[i] = read(id)
    jobs[i].spec = nil
  end
  return jobs
end

-- A deleted job keeps its place in `done`, so that it still serves as a cursor.
function ops.finished(args)
  local start = 0
  if args.after then
    start = call('ZSCORE', key('done', args.id), args.after)
    if not start then return nil end
  end
  local ids = call('ZRANGEBYSCORE', key('done', args.id), '(' .. start, '+inf', 'LIMIT', 0, args.limit)
  local jobs = {}
  for _, id in ipairs(ids) do jobs[#jobs + 1] = read(id) end
  return {jobs = jobs, last = ids[#ids]}
end

local function jobs_of(entry)
  if entry.kind ~= 'batch' then return {entry} end
  local jobs = {}
  for _, id in ipairs(members(entry)) do jobs[#jobs + 1] = read(id) end
  return jobs
end

function ops.cancel(args)
  local entry = owned(args)
  if not entry then return nil end
  if entry.kind == 'batch' and not entry.finished then write(entry, {stopped = 1}) end
  for _, job in ipairs(jobs_of(entry)) do
    if is_live(job) then finish(job, 'canceled') end
  end
  return ops.get(args)
end

-- Returns the number of attempts of each job that went, which names its blobs.
local function erase(entry)
  local erased = {}
  for _, job in ipairs(jobs_of(entry)) do
    if is_live(job) then finish(job, 'canceled') end
    if job.batch then call('HINCRBY', key('entry', job.batch), job.status, -1) end
    erased[job.id] = tonumber(job.attempts or 0)
    call('HSET', key('trash'), job.id, erased[job.id])
    call('ZREM', key('list', job.owner), job.id)
    call('DEL', key('entry', job.id))
  end
  if entry.once then call('DEL', key('once', entry.once)) end
  call('DEL', key('entry', entry.id), key('done', entry.id))
  call('ZREM', key('expiry'), entry.id)
  call('ZREM', key('hooks'), entry.id)
  return erased
end

function ops.delete(args)
  local entry = owned(args)
  return entry and erase(entry)
end

-- Erases expired entries, about `limit` jobs a call, and returns some of the trash.
function ops.expire(args)
  for _, id in ipairs(call('ZRANGEBYSCORE', key('expiry'), 0, now, 'LIMIT', 0, args.limit)) do
    if call('HLEN', key('trash')) >= args.limit then break end
    erase(read(id))
  end
  local flat, trash = call('HRANDFIELD', key('trash'), args.limit, 'WITHVALUES'), {}
  for i = 1, #flat, 2 do trash[flat[i]] = tonumber(flat[i + 1]) end
  return trash
end

function ops.forget(args)
  for _, id in ipairs(args.ids) do call('HDEL', key('trash'), id) end
end

function ops.unknown(args)
  local ids = {}
  for _, id in ipairs(args.ids) do
    if call('EXISTS', key('entry', id)) == 0 then ids[#ids + 1] = id end
  end
  return ids
end
