import sys,json
for l in sys.stdin:
    d=json.loads(l); o=[]
    for e in d.get('entities',[]):
        k=(e.get('links') or [None])[0]
        o.append(e['text'].replace('\n',' ')+'='+(f"{k['name'][:38]}({k['code'] if len(k['code'])<7 else ''} {k.get('confidence',0):.2f})" if k else '??'+'/'.join(f"{c['name'][:25]} {c['confidence']:.2f}" for c in e.get('candidates',[]))))
    print(d.get('id'),d.get('language'),'; '.join(o),'\n')
